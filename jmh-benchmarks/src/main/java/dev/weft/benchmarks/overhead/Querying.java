package dev.weft.benchmarks.overhead;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;

/** H2, in memory, answers look-ups, joins, searches and sums, and takes updates. */
final class Querying implements Callable<Long> {
    private static final int CUSTOMERS = 5_000;
    private static final int STATEMENTS_PER_KIND = 100;

    private static final String SCHEMA = """
            create table customer(id int primary key, name varchar, town int)
                as select x, 'Customer ' || to_char(x * 7919), mod(x, 97) from system_range(0, 4999);
            create table purchase(id int primary key, customer int, amount decimal(10, 2), seen int)
                as select x, mod(x * 31, 5000), mod(x * 17, 10000) / 100.0, 0 from system_range(0, 49999);
            create index on purchase(customer);
            create index on customer(town);
            """;

    private static final List<String> STATEMENTS = List.of(
            "select name from customer where id = ?",
            "select sum(amount) from purchase where customer = ?",
            "select count(*) from customer where town = mod(?, 97) and name like '%13%'",
            "select c.name, max(p.amount) from customer c join purchase p on p.customer = c.id"
                    + " where c.town = mod(?, 97) group by c.name order by 2 desc, 1 limit 3",
            "update purchase set seen = seen + 1 where customer = ?");

    private final Connection database = DriverManager.getConnection("jdbc:h2:mem:");

    Querying() throws SQLException {
        try (Statement statement = database.createStatement()) {
            statement.execute(SCHEMA);
        }
    }

    @Override
    public Long call() throws SQLException {
        Random keys = new Random(1);
        long digest = 0;
        for (int i = 0; i < STATEMENTS_PER_KIND * STATEMENTS.size(); i++) {
            try (PreparedStatement statement = database.prepareStatement(STATEMENTS.get(i % STATEMENTS.size()))) {
                statement.setInt(1, keys.nextInt(CUSTOMERS));
                digest = 31 * digest + (statement.execute() ? firstValue(statement) : statement.getUpdateCount());
            }
        }
        return digest;
    }

    private static int firstValue(Statement statement) throws SQLException {
        try (ResultSet rows = statement.getResultSet()) {
            return rows.next() ? rows.getString(1).hashCode() : 0;
        }
    }
}
