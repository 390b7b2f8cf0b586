import java.util.SplittableRandom;

/** Floating-point arithmetic and field access: bodies under gravity. */
public class NBody {
    static final class Body {
        double x, y, z, vx, vy, vz, mass;
    }

    public static void main(String[] args) {
        int steps = Bench.scaled(args, 300_000);
        Bench.measure(() -> simulate(steps));
    }

    static long simulate(int steps) {
        SplittableRandom random = new SplittableRandom(1);
        Body[] bodies = new Body[16];
        for (int i = 0; i < bodies.length; i++) {
            Body body = bodies[i] = new Body();
            body.x = random.nextDouble(-5, 5);
            body.y = random.nextDouble(-5, 5);
            body.z = random.nextDouble(-5, 5);
            body.mass = random.nextDouble(0.1, 1);
        }
        for (int i = 0; i < steps; i++) advance(bodies, 0.001);
        long checksum = 0;
        for (Body body : bodies) checksum = checksum * 31 + Double.doubleToLongBits(body.x + body.y + body.z);
        return checksum;
    }

    static void advance(Body[] bodies, double dt) {
        for (int i = 0; i < bodies.length; i++) {
            Body a = bodies[i];
            for (int j = i + 1; j < bodies.length; j++) {
                Body b = bodies[j];
                double dx = a.x - b.x, dy = a.y - b.y, dz = a.z - b.z;
                double squared = dx * dx + dy * dy + dz * dz + 0.01;
                double pull = dt / (squared * Math.sqrt(squared));
                a.vx -= dx * b.mass * pull;
                a.vy -= dy * b.mass * pull;
                a.vz -= dz * b.mass * pull;
                b.vx += dx * a.mass * pull;
                b.vy += dy * a.mass * pull;
                b.vz += dz * a.mass * pull;
            }
        }
        for (Body body : bodies) {
            body.x += dt * body.vx;
            body.y += dt * body.vy;
            body.z += dt * body.vz;
        }
    }
}
