/** A class for DefiningClasses to define. */
final class Payload {}
