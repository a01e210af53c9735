import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.spi.ToolProvider;

/** Calls javac once for each byte that it reads, and answers with the status. Its other half is src/lang/java/server.rs. */
public final class CompileServer {
    private CompileServer() {}

    public static void main(String[] words) throws IOException {
        ToolProvider javac = ToolProvider.findFirst("javac").orElseThrow();
        while (System.in.read() >= 0) {
            String[] arguments = Files.readString(Path.of("arguments")).split("\0");
            Files.createDirectory(Path.of("classes"));
            int status;
            try (PrintWriter said = new PrintWriter(new File("said"), StandardCharsets.UTF_8)) {
                status = javac.run(said, said, arguments);
            }
            System.out.write(status);
            System.out.flush();
        }
    }
}
