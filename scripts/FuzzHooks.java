import com.code_intelligence.jazzer.api.HookType;
import com.code_intelligence.jazzer.api.MethodHook;
import java.lang.invoke.MethodHandle;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Key agreement would take most of each run. Under the fuzzer, keys are fixed and its results are remembered. */
public final class FuzzHooks {
    private static final String X25519 = "dev.windlass.reliability.support.X25519";
    private static final int MOST_RESULTS = 10_000;
    private static final Map<List<ByteBuffer>, byte[]> RESULTS = new HashMap<>();

    private FuzzHooks() {}

    @MethodHook(type = HookType.REPLACE, targetClassName = X25519, targetMethod = "newPrivateKey")
    public static byte[] fixedKey(MethodHandle method, Object self, Object[] arguments, int hookId) {
        byte[] key = new byte[32];
        Arrays.fill(key, (byte) 7);
        return key;
    }

    @MethodHook(type = HookType.REPLACE, targetClassName = X25519, targetMethod = "publicKey")
    @MethodHook(type = HookType.REPLACE, targetClassName = X25519, targetMethod = "agree")
    public static byte[] remembered(MethodHandle method, Object self, Object[] arguments, int hookId) throws Throwable {
        List<ByteBuffer> keys = Arrays.stream(arguments)
                .map(key -> ByteBuffer.wrap(((byte[]) key).clone()))
                .toList();
        if (!RESULTS.containsKey(keys)) {
            if (RESULTS.size() == MOST_RESULTS) {
                RESULTS.clear();
            }
            RESULTS.put(keys, (byte[]) method.invokeWithArguments(arguments));
        }
        byte[] result = RESULTS.get(keys);
        return result == null ? null : result.clone();
    }
}
