import java.sql.*;

/** Fills an H2 database in memory, says that it is ready, and ends with its standard input. */
public class Shop {
    public static void main(String[] args) throws Exception {
        try (Connection db = DriverManager.getConnection("jdbc:h2:mem:shop"); Statement statement = db.createStatement()) {
            statement.execute("CREATE TABLE stock(item INT PRIMARY KEY, name VARCHAR, price DECIMAL(8, 2))");
            statement.execute("CREATE INDEX by_name ON stock(name)");
            statement.execute("INSERT INTO stock SELECT X, 'item ' || X, X / 7.0 FROM SYSTEM_RANGE(1, 5000)");
            System.out.println("ready");
            System.in.read();
        }
    }
}
