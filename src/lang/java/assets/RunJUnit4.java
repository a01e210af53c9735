package bareme_runtime;

import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.Request;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;

/** Lists or runs tests with JUnit 4, which also takes those of JUnit 3. */
public final class RunJUnit4 extends RunListener {
    private final Report report;

    private RunJUnit4(Report report) {
        this.report = report;
    }

    private static String name(Description test) {
        String type = Report.shortName(test.getClassName());
        return test.getMethodName() == null ? type : type + "." + test.getMethodName();
    }

    private void list(Description part) {
        if (part.isTest() && part.getMethodName() != null) {
            if (part.getMethodName().equals("initializationError")) {
                return;
            }
            report.tell("test", name(part));
        }
        part.getChildren().forEach(this::list);
    }

    private boolean isWanted(Description part) {
        return report.pending.contains(name(part)) || part.getChildren().stream().anyMatch(this::isWanted);
    }

    @Override
    public void testStarted(Description test) {
        report.start(name(test));
    }

    @Override
    public void testFinished(Description test) {
        report.end();
    }

    @Override
    public void testFailure(Failure failure) {
        report.conclude(name(failure.getDescription()), () -> report.fail(failure.getException()));
    }

    @Override
    public void testAssumptionFailure(Failure failure) {
        report.conclude(name(failure.getDescription()), () -> report.skip(failure.getException()));
    }

    @Override
    public void testIgnored(Description part) {
        report.conclude(name(part), () -> report.skip(null));
    }

    private void run(Request request) {
        JUnitCore core = new JUnitCore();
        core.addListener(this);
        core.run(request.filterWith(new Filter() {
            @Override
            public boolean shouldRun(Description part) {
                return isWanted(part);
            }

            @Override
            public String describe() {
                return "the tests asked for";
            }
        }));
    }

    public static void main(String[] words) throws Exception {
        Report report = new Report(words);
        RunJUnit4 runner = new RunJUnit4(report);
        for (Class<?> type : report.classes) {
            Description all = Request.aClass(type).getRunner().getDescription();
            if (report.isListing) {
                runner.list(all);
            } else if (runner.isWanted(all)) {
                runner.run(Request.aClass(type));
            }
        }
        report.exit();
    }
}
