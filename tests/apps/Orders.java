import java.math.BigDecimal;
import java.sql.*;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.*;

/**
 * Order processing on an in-memory H2 database: a long-lived heap that is updated all the time.
 * Usage: Orders [scale]. Rows and transactions grow in proportion to the scale.
 */
public class Orders {
    static final String URL = "jdbc:h2:mem:shop;LOCK_TIMEOUT=600000";
    static final int STORES = 2;

    static void load(Connection db, int items) throws SQLException {
        try (Statement s = db.createStatement()) {
            s.execute("CREATE TABLE stock(store INT, item INT, name VARCHAR, price DECIMAL(8,2), quantity INT, PRIMARY KEY(store, item))");
            s.execute("CREATE TABLE sale(store INT, id INT, line INT, item INT, amount DECIMAL(10,2), PRIMARY KEY(store, id, line))");
            s.execute("CREATE INDEX sale_item ON sale(store, item)");
        }
        Random random = new Random(1);
        try (PreparedStatement insert = db.prepareStatement("INSERT INTO stock VALUES(?, ?, ?, ?, 100)")) {
            for (int row = 0; row < STORES * items; row++) {
                bind(insert, row / items, row % items, Long.toString(random.nextLong() >>> 1, 36).repeat(4),
                        BigDecimal.valueOf(100 + random.nextInt(9900), 2)).executeUpdate();
            }
        }
    }

    static PreparedStatement bind(PreparedStatement statement, Object... values) throws SQLException {
        for (int i = 0; i < values.length; i++) statement.setObject(i + 1, values[i]);
        return statement;
    }

    /** Each store has its own thread and rows, so the result does not depend on scheduling. */
    static int trade(int store, int items, int orders) throws SQLException {
        Random random = new Random(store);
        int committed = 0;
        try (Connection db = DriverManager.getConnection(URL);
                PreparedStatement price = db.prepareStatement("SELECT price FROM stock WHERE store = ? AND item = ?");
                PreparedStatement take = db.prepareStatement("UPDATE stock SET quantity = quantity - ? WHERE store = ? AND item = ?");
                PreparedStatement sell = db.prepareStatement("INSERT INTO sale VALUES(?, ?, ?, ?, ?)")) {
            db.setAutoCommit(false);
            for (int order = 0; order < orders; order++) {
                for (int line = random.nextInt(6); line >= 0; line--) {
                    int item = random.nextInt(items), count = 1 + random.nextInt(5);
                    try (ResultSet row = bind(price, store, item).executeQuery()) {
                        row.next();
                        bind(sell, store, order, line, item, row.getBigDecimal(1).multiply(BigDecimal.valueOf(count))).executeUpdate();
                    }
                    bind(take, count, store, item).executeUpdate();
                }
                if (random.nextInt(20) == 0) {
                    db.rollback();
                } else {
                    db.commit();
                    committed++;
                }
            }
        }
        return committed;
    }

    static void print(Connection db, String query) throws SQLException {
        try (Statement s = db.createStatement(); ResultSet rows = s.executeQuery(query)) {
            while (rows.next()) {
                List<String> cells = new ArrayList<>();
                for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) cells.add(rows.getString(i));
                System.out.println(String.join(" | ", cells));
            }
        } catch (SQLIntegrityConstraintViolationException e) {
            System.out.println("rejected with state " + e.getSQLState());
        }
    }

    public static void main(String[] args) throws Exception {
        int scale = args.length > 0 ? Integer.parseInt(args[0]) : 1;
        int items = 10_000 * scale, orders = 2500 * scale;
        try (Connection db = DriverManager.getConnection(URL); ExecutorService pool = Executors.newFixedThreadPool(STORES)) {
            load(db, items);
            List<Future<Integer>> results = new ArrayList<>();
            for (int i = 0; i < STORES; i++) {
                int store = i;
                results.add(pool.submit(() -> trade(store, items, orders)));
            }
            for (Future<Integer> result : results) System.out.println("committed " + result.get());
            print(db, "SELECT store, COUNT(*), SUM(quantity), MIN(quantity) FROM stock GROUP BY store ORDER BY store");
            print(db, "SELECT store, COUNT(DISTINCT id), SUM(amount) FROM sale GROUP BY store ORDER BY store");
            print(db, "SELECT LEFT(name, 12) n, SUM(amount) total FROM sale JOIN stock USING(store, item) GROUP BY n ORDER BY total DESC, n LIMIT 5");
            print(db, "SELECT * FROM FINAL TABLE(INSERT INTO stock VALUES(0, 0, 'duplicate', 1, 1))");
        }
    }
}
