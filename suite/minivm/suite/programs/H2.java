package minivm.suite.programs;

import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Random;
import minivm.suite.Program;
import minivm.suite.Settings;
import minivm.suite.Workers;

/**
 * H2 takes orders against a stock that it keeps in memory, in the manner of TPC-C. Each order is a transaction, and
 * some are rolled back. The tables' totals must be those that we add up ourselves.
 */
public final class H2 implements Program {
    private static final String URL = "jdbc:h2:mem:shop;LOCK_TIMEOUT=600000";
    private static final int DISTRICTS = 10;

    /** The items ascend, so that no two orders wait for each other's locks. */
    private record Order(int[] items, int quantity, boolean isCancelled) {}

    private final Connection[] connections;
    private final Order[] orders;
    private long expectedUnits, expectedCents;
    private int iterations;

    public H2(Settings settings) throws SQLException {
        connections = new Connection[settings.threads()];
        for (int i = 0; i < connections.length; i++) {
            connections[i] = DriverManager.getConnection(URL);
            connections[i].setAutoCommit(false);
        }
        int items = settings.sized(12_000, 220_000);
        load(connections[0], items);

        Random random = new Random(2);
        orders = new Order[settings.sized(1500, 7000)];
        for (int i = 0; i < orders.length; i++) {
            Order order = new Order(random.ints(1 + random.nextInt(6), 0, items).sorted().toArray(),
                    1 + random.nextInt(5), i % 20 == 0);
            orders[i] = order;
            if (order.isCancelled) continue;
            for (int item : order.items) {
                expectedUnits += order.quantity;
                expectedCents += order.quantity * cents(item);
            }
        }
    }

    private static long cents(int item) {
        return 100 + item * 7919L % 9900;
    }

    private static void load(Connection db, int items) throws SQLException {
        StringBuilder notes = new StringBuilder();
        for (int district = 0; district < DISTRICTS; district++) {
            notes.append(", note").append(district).append(" VARCHAR");
        }
        try (Statement statement = db.createStatement()) {
            statement.execute("CREATE TABLE stock(item INT PRIMARY KEY, price DECIMAL(8, 2), sold INT" + notes + ")");
            statement.execute("CREATE TABLE sale(id INT, line INT, item INT, amount DECIMAL(10, 2), note VARCHAR,"
                    + " PRIMARY KEY(id, line))");
        }
        Random random = new Random(1);
        String text = Words.sentence(random, 100_000);
        try (PreparedStatement insert =
                db.prepareStatement("INSERT INTO stock VALUES(?, ?, 0" + ", ?".repeat(DISTRICTS) + ")")) {
            for (int item = 0; item < items; item++) {
                for (int district = 0; district < DISTRICTS; district++) {
                    int start = random.nextInt(text.length() - 40);
                    insert.setString(3 + district, text.substring(start, start + 40));
                }
                bind(insert, item, BigDecimal.valueOf(cents(item), 2)).executeUpdate();
                if (item % 100 == 0) db.commit();
            }
        }
        db.commit();
    }

    private static PreparedStatement bind(PreparedStatement statement, Object... values) throws SQLException {
        for (int i = 0; i < values.length; i++) statement.setObject(i + 1, values[i]);
        return statement;
    }

    @Override
    public void run(Workers workers) throws Exception {
        workers.serve(orders.length, (worker, id) -> place(connections[worker], id, orders[id]));
    }

    private static void place(Connection db, int id, Order order) throws SQLException {
        try (PreparedStatement find = db.prepareStatement("SELECT * FROM stock WHERE item = ?");
                PreparedStatement take = db.prepareStatement("UPDATE stock SET sold = sold + ? WHERE item = ?");
                PreparedStatement sell = db.prepareStatement("INSERT INTO sale VALUES(?, ?, ?, ?, ?)")) {
            for (int line = 0; line < order.items.length; line++) {
                int item = order.items[line];
                try (ResultSet row = bind(find, item).executeQuery()) {
                    row.next();
                    BigDecimal amount = row.getBigDecimal(2).multiply(BigDecimal.valueOf(order.quantity));
                    bind(sell, id, line, item, amount, row.getString(4 + id % DISTRICTS)).executeUpdate();
                }
                bind(take, order.quantity, item).executeUpdate();
            }
        }
        if (order.isCancelled) db.rollback();
        else db.commit();
    }

    @Override
    public void check() throws SQLException {
        try (Statement statement = connections[0].createStatement();
                ResultSet totals = statement.executeQuery(
                        "SELECT (SELECT SUM(sold) FROM stock), (SELECT SUM(amount) * 100 FROM sale)")) {
            totals.next();
            Program.expectEqual("the number of units sold", ++iterations * expectedUnits, totals.getLong(1));
            Program.expectEqual("the revenue in cents", expectedCents, totals.getLong(2));
            statement.execute("TRUNCATE TABLE sale");
        }
    }
}
