package perftest.platform.linux;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Finds the cgroups whose limits apply to this process. */
public final class ControlGroups {
    private ControlGroups() {}

    /** @param unified true for cgroup v2, whose file names differ from v1's */
    public record Group(String directory, boolean unified) {
        public String resolve(String v2FileName, String v1FileName) {
            return directory + "/" + (unified ? v2FileName : v1FileName);
        }
    }

    /** Returns this process's cgroup and its ancestors. In a container some directories are missing, and read as empty. */
    public static List<Group> findHierarchy(String controller) {
        List<Group> groups = new ArrayList<>();
        for (String line : ProcFiles.read("/proc/self/cgroup").split("\n", -1)) {
            String[] fields = line.split(":", 3);
            boolean unified = line.startsWith("0::");
            if (fields.length == 3
                    && (unified || List.of(fields[1].split(",", -1)).contains(controller))) {
                for (Path group = Path.of(fields[2]); group != null; group = group.getParent()) {
                    groups.add(new Group("/sys/fs/cgroup" + (unified ? "" : "/" + controller) + group, unified));
                }
            }
        }
        return groups;
    }
}
