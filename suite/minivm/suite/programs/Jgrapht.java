package minivm.suite.programs;

import java.util.Arrays;
import java.util.Random;
import minivm.suite.Program;
import minivm.suite.Settings;
import minivm.suite.Workers;
import org.jgrapht.Graph;
import org.jgrapht.alg.shortestpath.DijkstraShortestPath;
import org.jgrapht.graph.DefaultWeightedEdge;
import org.jgrapht.graph.SimpleWeightedGraph;

/**
 * JGraphT answers requests for routes in a city's grid of streets. A block's length depends only on its place along the
 * street, so the shortest route is as long as the sum of the two differences in coordinates.
 */
public final class Jgrapht implements Program {
    private static final int FARTHEST_BLOCKS = 20;

    private record Crossing(int column, int row) {
        /** A record's own hash would give a grid's crossings few values. */
        @Override
        public int hashCode() {
            return column * 65_599 + row;
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Crossing that && column == that.column && row == that.row;
        }
    }

    private record Trip(Crossing from, Crossing to) {}

    private final Graph<Crossing, DefaultWeightedEdge> city = new SimpleWeightedGraph<>(DefaultWeightedEdge.class);
    private final int[] eastings, northings;
    private final Trip[] trips;
    private final double[] lengths;

    public Jgrapht(Settings settings) {
        Random random = new Random(1);
        int side = settings.sized(100, 590);
        eastings = random.ints(side, 50, 150).toArray();
        northings = random.ints(side, 50, 150).toArray();
        Arrays.parallelPrefix(eastings, Integer::sum);
        Arrays.parallelPrefix(northings, Integer::sum);
        for (int row = 0; row < side; row++) {
            for (int column = 0; column < side; column++) {
                Crossing here = new Crossing(column, row);
                city.addVertex(here);
                if (column > 0) pave(here, new Crossing(column - 1, row));
                if (row > 0) pave(here, new Crossing(column, row - 1));
            }
        }
        trips = new Trip[settings.sized(600, 2400)];
        Arrays.setAll(trips, i -> {
            int column = random.nextInt(side - FARTHEST_BLOCKS), row = random.nextInt(side - FARTHEST_BLOCKS);
            return new Trip(new Crossing(column, row),
                    new Crossing(column + random.nextInt(FARTHEST_BLOCKS), row + random.nextInt(FARTHEST_BLOCKS)));
        });
        lengths = new double[trips.length];
    }

    private void pave(Crossing from, Crossing to) {
        city.setEdgeWeight(city.addEdge(from, to), distance(from, to));
    }

    private double distance(Crossing from, Crossing to) {
        return Math.abs(eastings[from.column] - eastings[to.column])
                + Math.abs(northings[from.row] - northings[to.row]);
    }

    @Override
    public void run(Workers workers) throws Exception {
        workers.serve(trips.length, (worker, i) ->
                lengths[i] = DijkstraShortestPath.findPathBetween(city, trips[i].from, trips[i].to).getWeight());
    }

    @Override
    public void check() {
        for (int i = 0; i < trips.length; i++) {
            Program.expectEqual("a route's length", distance(trips[i].from, trips[i].to), lengths[i]);
        }
        Arrays.fill(lengths, -1);
    }
}
