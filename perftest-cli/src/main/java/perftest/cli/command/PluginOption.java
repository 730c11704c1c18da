package perftest.cli.command;

import com.beust.jcommander.Parameter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import perftest.plan.TransportRegistry;

/** {@code --plugin}. It is not a test option, so neither a batch file nor a client can give it. */
final class PluginOption {
    @Parameter(
            order = 4,
            category = RunOptions.PLAN,
            names = "--plugin",
            placeholder = "PATH",
            splitter = Arguments.NoSplitter.class,
            description = "load transports from a jar or a directory of jars; repeatable")
    List<String> paths = new ArrayList<>();

    void loadPlugins() {
        paths.forEach(path -> TransportRegistry.loadPlugin(Arguments.parseValue("--plugin", path, Path::of)));
    }
}
