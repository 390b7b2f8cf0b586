import java.util.*;

/** Usage: Crowd MILLIONS FILE. Dumps a map of that many objects, which also refer to one another at random. */
public class Crowd {
    static class Person {
        Person friend, rival;
        final byte[] name = new byte[40];
    }

    static final Map<Integer, Person> PEOPLE = new HashMap<>();

    public static void main(String[] args) throws Exception {
        int count = Integer.parseInt(args[0]) * 1_000_000 / 4;
        for (int i = 0; i < count; i++) PEOPLE.put(i, new Person());
        Random random = new Random(1);
        for (Person person : PEOPLE.values()) {
            person.friend = PEOPLE.get(random.nextInt(count));
            person.rival = PEOPLE.get(random.nextInt(count));
        }
        long start = System.nanoTime();
        Dumps.write(args[1], false);
        System.out.println("dump_s=" + (System.nanoTime() - start) / 1e9);
    }
}
