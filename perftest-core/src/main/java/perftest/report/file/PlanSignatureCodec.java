package perftest.report.file;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import perftest.report.PlanSignature;
import perftest.spec.InputException;

/** The {@code plan} member of a saved run's first line. */
final class PlanSignatureCodec {
    static final String KEY = "plan";

    private PlanSignatureCodec() {}

    static Map<String, @Nullable Object> encode(PlanSignature plan) {
        Map<String, @Nullable Object> json = JsonCodec.createObject("test_count", plan.testCount());
        json.put("sha256", plan.digest());
        json.put("run_options", plan.runOptions());
        json.put(
                "tests",
                plan.firstTests().stream().map(PlanSignatureCodec::encodeTest).toList());
        return json;
    }

    private static Map<String, @Nullable Object> encodeTest(PlanSignature.Test test) {
        Map<String, @Nullable Object> json = JsonCodec.createObject("name", test.name());
        json.put("options", test.options());
        return json;
    }

    static PlanSignature decode(JsonObject header) {
        if (!(header.members().get(KEY) instanceof Map<?, ?> members)) {
            throw new InputException("the file records no plan, so it cannot be resumed: an earlier release or"
                    + " perftest report wrote it");
        }
        JsonObject json = new JsonObject(members);
        return new PlanSignature(
                json.getStringMap("run_options"),
                json.getLong("test_count"),
                json.getString("sha256"),
                json.getObjects(
                        "tests", test -> new PlanSignature.Test(test.getString("name"), test.getStringMap("options"))));
    }
}
