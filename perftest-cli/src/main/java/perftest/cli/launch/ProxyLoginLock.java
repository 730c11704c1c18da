package perftest.cli.launch;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import perftest.text.Units;

/**
 * Serializes the ssh logins whose jump host or proxy command may prompt on the terminal. ssh does not pass
 * {@code BatchMode} on to either, and does not report whether one prompted.
 */
public final class ProxyLoginLock {
    /** A login that succeeds within this time had no prompt for a person to answer. */
    private static final long MIN_PROMPT_NS = Units.SECOND_NS;

    private static final ReentrantLock TERMINAL_LOCK = new ReentrantLock();
    private static final Set<String> PROMPT_FREE_PROXIES = ConcurrentHashMap.newKeySet();

    interface Login<T> {
        T logIn(boolean proxyMayPrompt);
    }

    private ProxyLoginLock() {}

    /** @param proxy the destination's {@code ProxyJump} or {@code ProxyCommand}; empty for a direct connection */
    static <T> T runLogin(String proxy, Login<T> login) {
        if (mayPrompt(proxy)) {
            TERMINAL_LOCK.lock();
            try {
                if (mayPrompt(proxy)) {
                    long startNs = System.nanoTime();
                    T result = login.logIn(true);
                    if (System.nanoTime() - startNs < MIN_PROMPT_NS) {
                        PROMPT_FREE_PROXIES.add(proxy);
                    }
                    return result;
                }
            } finally {
                TERMINAL_LOCK.unlock();
            }
        }
        return login.logIn(false);
    }

    private static boolean mayPrompt(String proxy) {
        return !proxy.isEmpty() && !PROMPT_FREE_PROXIES.contains(proxy);
    }

    /** Whether the terminal may show a prompt, which a status line would overwrite. */
    public static boolean mayBePrompting() {
        return TERMINAL_LOCK.isLocked();
    }
}
