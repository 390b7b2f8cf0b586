/** String building and parsing: writes comma-separated records, then splits and converts them. */
public class TextRecords {
    static final String[] CITIES = {"Uppsala", "Lisbon", "Nairobi", "Osaka", "Quito", "Troms\u00f8", "Perth"};

    public static void main(String[] args) {
        int documents = Bench.scaled(args, 1_200);
        Bench.measure(() -> {
            long checksum = 0;
            for (int i = 0; i < documents; i++) checksum = checksum * 31 + parse(write(i));
            return checksum;
        });
    }

    static String write(int document) {
        StringBuilder text = new StringBuilder();
        for (int line = 0; line < 1000; line++) {
            long value = Bench.mix(document * 1000L + line) >>> 24;
            text.append(line).append(',').append(CITIES[(int) (value % CITIES.length)]).append(", ");
            text.append("user_" + value % 1000 + "_" + line % 7).append(',').append(value).append('\n');
        }
        return text.toString();
    }

    static long parse(String text) {
        long sum = 0;
        for (int from = 0, end; (end = text.indexOf('\n', from)) >= 0; from = end + 1) {
            String[] fields = text.substring(from, end).split(",");
            sum += Integer.parseInt(fields[0]) + Long.parseLong(fields[3]);
            sum += fields[2].trim().replace('_', '-').hashCode();
            if (fields[1].equals("Osaka") || fields[1].startsWith("Q")) sum++;
        }
        return sum;
    }
}
