import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;

/** H2, and Derby, which compiles each query to a class and asks the management beans when it boots. */
public class Databases {
    public static void main(String[] args) throws SQLException {
        for (String url : new String[] {"jdbc:h2:./h2", "jdbc:derby:derby;create=true"}) {
            try (Connection connection = DriverManager.getConnection(url)) {
                connection.createStatement().execute("create table t(n int primary key, label varchar(9))");
                connection.setAutoCommit(false);
                PreparedStatement insert = connection.prepareStatement("insert into t values(?, ?)");
                for (int n = 0; n < 3000; n++) {
                    insert.setInt(1, n);
                    insert.setString(2, "label " + n % 3);
                    insert.execute();
                }
                ResultSet rows = connection.createStatement().executeQuery(
                        "select a.label, sum(b.n) from t a join t b on b.n = 2 * a.n group by a.label order by 1");
                while (rows.next()) System.out.println(rows.getString(1) + ": " + rows.getLong(2));
                connection.commit();
            }
        }
    }
}
