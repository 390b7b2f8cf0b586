import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Lambdas and streams: filter, map, flatMap, grouping and sorting over records. */
public class StreamPipeline {
    record Line(int product, int quantity, long price) {}

    record Order(int id, int region, List<Line> lines) {
        long total() {
            return lines.stream().mapToLong(line -> line.quantity * line.price).sum();
        }
    }

    public static void main(String[] args) {
        int queries = Bench.scaled(args, 400);
        List<Order> orders = IntStream.range(0, 5_000).mapToObj(StreamPipeline::order).toList();
        Bench.measure(() -> IntStream.range(0, queries).mapToLong(i -> query(orders, i)).reduce(0, (a, b) -> a * 31 + b));
    }

    static Order order(int id) {
        List<Line> lines = IntStream.rangeClosed(0, id % 5)
                .mapToLong(i -> Bench.mix(id * 8L + i) >>> 1)
                .mapToObj(dice -> new Line((int) (dice % 300), (int) (dice % 7) + 1, dice % 9973))
                .toList();
        return new Order(id, id % 13, lines);
    }

    static long query(List<Order> orders, int salt) {
        Map<Integer, Long> byProduct = orders.stream()
                .filter(order -> order.region != salt % 13)
                .flatMap(order -> order.lines.stream())
                .collect(Collectors.groupingBy(Line::product, Collectors.summingLong(Line::quantity)));
        long top = byProduct.values().stream().sorted(Comparator.reverseOrder()).limit(10).reduce(0L, Long::sum);
        long distinctTotals = orders.stream().map(Order::total).filter(total -> total % 3 == salt % 3).distinct().count();
        return top * 31 + distinctTotals;
    }
}
