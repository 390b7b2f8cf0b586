import com.google.common.collect.testing.TestsForQueuesInJavaUtil;
import org.junit.runner.JUnitCore;
import org.junit.runner.Result;

/** Guava's generated tests of the JDK's queues. */
public class JUnitSuite {
    public static void main(String[] args) {
        Result result = new JUnitCore().run(TestsForQueuesInJavaUtil.suite());
        System.out.println(result.getRunCount() + " tests, " + result.getFailureCount() + " failures");
    }
}
