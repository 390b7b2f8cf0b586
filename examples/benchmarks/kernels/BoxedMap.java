import java.util.HashMap;
import java.util.Map;

/** HashMap with boxed keys and values: insertion, lookup, removal and iteration. */
public class BoxedMap {
    static final int KEYS = 50_000;

    public static void main(String[] args) {
        int operations = Bench.scaled(args, 3_000_000);
        Bench.measure(() -> exercise(operations));
    }

    static long exercise(int operations) {
        Map<Integer, Long> map = new HashMap<>();
        long checksum = 0;
        for (int i = 0; i < operations; i++) {
            long dice = Bench.mix(i);
            int key = (int) ((dice >>> 8) % KEYS) * 17;
            switch ((int) dice & 7) {
                case 0, 1 -> map.put(key, (long) i);
                case 2, 3 -> map.merge(key, 1L, Long::sum);
                case 4 -> map.remove(key);
                default -> checksum += map.getOrDefault(key, 0L);
            }
            if (i % 500_000 == 0) {
                for (Map.Entry<Integer, Long> entry : map.entrySet()) checksum += entry.getKey() ^ entry.getValue();
            }
        }
        return checksum;
    }
}
