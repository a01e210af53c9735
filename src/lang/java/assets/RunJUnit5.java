package bareme_runtime;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.EngineFilter;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.LauncherDiscoveryRequest;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Lists or runs tests with JUnit 5. Each parameter of a test is a test, and what a factory makes is part of it. */
public final class RunJUnit5 implements TestExecutionListener {
    private static final String INVOCATION = "/[test-template-invocation:#";

    private final Report report;
    /** The test that is running. */
    private TestIdentifier running;

    private RunJUnit5(Report report) {
        this.report = report;
    }

    private static boolean isTemplate(TestIdentifier part) {
        return part.getUniqueId().contains("/[test-template:") && !part.getUniqueId().contains(INVOCATION);
    }

    /** Empty for what is neither a class nor a method. */
    private static String name(TestIdentifier part) {
        TestSource source = part.getSource().orElse(null);
        String id = part.getUniqueId();
        if (source instanceof ClassSource) {
            return Report.shortName(((ClassSource) source).getClassName());
        } else if (!(source instanceof MethodSource) || id.contains("/[dynamic-")) {
            return "";
        }
        MethodSource method = (MethodSource) source;
        int at = id.indexOf(INVOCATION);
        String number = at < 0 ? "" : "[" + id.substring(at + INVOCATION.length());
        return Report.shortName(method.getClassName()) + "." + method.getMethodName() + number;
    }

    private static boolean isCase(TestIdentifier part) {
        return part.getSource().orElse(null) instanceof MethodSource && !name(part).isEmpty() && !isTemplate(part);
    }

    @Override
    public void executionStarted(TestIdentifier part) {
        if (running == null && isCase(part)) {
            running = part;
            report.start(name(part));
        }
    }

    @Override
    public void executionSkipped(TestIdentifier part, String reason) {
        report.conclude(name(part), () -> report.skip(null));
    }

    @Override
    public void executionFinished(TestIdentifier part, TestExecutionResult result) {
        Throwable thrown = result.getThrowable().orElseGet(AssertionError::new);
        if (result.getStatus() == TestExecutionResult.Status.FAILED) {
            report.conclude(name(part), () -> report.fail(thrown));
        } else if (result.getStatus() == TestExecutionResult.Status.ABORTED) {
            report.conclude(name(part), () -> report.skip(thrown));
        }
        if (part.equals(running)) {
            running = null;
            report.end();
        }
    }

    private static LauncherDiscoveryRequest request(List<DiscoverySelector> selectors) {
        return LauncherDiscoveryRequestBuilder.request()
                .selectors(selectors)
                .filters(EngineFilter.includeEngines("junit-jupiter"))
                .configurationParameter("junit.jupiter.execution.parallel.enabled", "false")
                .build();
    }

    /** Only by running a template does JUnit learn its parameters. Under this, it then calls none. */
    public static final class ListOnly implements ExecutionCondition {
        @Override
        public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
            boolean isCall = context.getUniqueId().contains(INVOCATION);
            return isCall ? ConditionEvaluationResult.disabled("listed") : ConditionEvaluationResult.enabled("listing");
        }

        static void install() throws IOException {
            Path root = Paths.get(".bareme-listing");
            Path services = Files.createDirectories(root.resolve("META-INF/services"));
            byte[] name = ListOnly.class.getName().getBytes(StandardCharsets.UTF_8);
            Files.write(services.resolve("org.junit.jupiter.api.extension.Extension"), name);
            Thread.currentThread().setContextClassLoader(new URLClassLoader(new URL[] {root.toUri().toURL()}));
            System.setProperty("junit.jupiter.extensions.autodetection.enabled", "true");
        }
    }

    private void list(Launcher launcher, TestIdentifier part) {
        if (isCase(part)) {
            report.tell("test", name(part));
        } else if (isTemplate(part)) {
            List<DiscoverySelector> template = new ArrayList<>();
            template.add(DiscoverySelectors.selectUniqueId(part.getUniqueId()));
            List<String> names = new ArrayList<>();
            launcher.execute(request(template), new TestExecutionListener() {
                @Override
                public void dynamicTestRegistered(TestIdentifier test) {
                    names.add(name(test));
                }
            });
            if (names.isEmpty()) {
                names.add(name(part));
            }
            names.forEach(name -> report.tell("test", name));
        }
    }

    private void select(TestIdentifier part, List<DiscoverySelector> selectors) {
        if (!isCase(part) && !isTemplate(part)) {
            return;
        }
        for (String test : report.pendingUnder(name(part))) {
            String number = test.substring(name(part).length());
            String id = part.getUniqueId() + (number.isEmpty() ? "" : INVOCATION + number.substring(1));
            selectors.add(DiscoverySelectors.selectUniqueId(id));
        }
    }

    private static void gather(TestPlan plan, Iterable<TestIdentifier> parts, List<TestIdentifier> all) {
        for (TestIdentifier part : parts) {
            all.add(part);
            gather(plan, plan.getChildren(part), all);
        }
    }

    public static void main(String[] words) throws Exception {
        Report report = new Report(words);
        RunJUnit5 runner = new RunJUnit5(report);
        List<DiscoverySelector> selectors = new ArrayList<>();
        report.classes.forEach(type -> selectors.add(DiscoverySelectors.selectClass(type)));
        Launcher launcher = LauncherFactory.create();
        TestPlan plan = launcher.discover(request(selectors));
        List<TestIdentifier> parts = new ArrayList<>();
        gather(plan, plan.getRoots(), parts);
        if (report.isListing) {
            ListOnly.install();
            parts.forEach(part -> runner.list(launcher, part));
        } else {
            selectors.clear();
            parts.forEach(part -> runner.select(part, selectors));
            launcher.execute(request(selectors), runner);
        }
        report.exit();
    }
}
