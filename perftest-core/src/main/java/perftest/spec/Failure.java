package perftest.spec;

import java.io.IOException;
import java.net.PortUnreachableException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.security.GeneralSecurityException;
import javax.net.ssl.SSLException;

/** A test or a run cannot continue. The message names the cause in one line. */
public class Failure extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public Failure(String message) {
        super(message);
    }

    public Failure(String context, Throwable cause) {
        super(context + ": " + describe(cause), cause);
    }

    /** Returns {@code error} if it is a {@code Failure}, and otherwise wraps it with {@code context}. */
    public static Failure of(String context, Throwable error) {
        return error instanceof Failure failure ? failure : new Failure(context, error);
    }

    /** Returns a message for the user. The JDK's file exceptions contain only a path, and some exceptions have no message. */
    public static String describe(Throwable error) {
        if (error instanceof NoSuchFileException) {
            return "no such file or directory";
        } else if (error instanceof AccessDeniedException) {
            return "permission denied";
        } else if (error instanceof FileAlreadyExistsException) {
            return "file already exists";
        } else if (error instanceof FileSystemException file && file.getReason() != null) {
            return file.getReason();
        } else if (error instanceof PortUnreachableException) {
            return "Connection refused";
        } else if (error instanceof OutOfMemoryError) {
            return "out of memory (" + error.getMessage() + ")"
                    + (String.valueOf(error.getMessage()).matches("Java heap space.*|GC overhead.*")
                            ? "; raise the JVM's heap limit, as in PERFTEST_JAVA_OPTS=-Xmx4g"
                            : "");
        }
        String message = error.getMessage();
        boolean expected = error instanceof IOException
                || error instanceof Failure
                || error instanceof InputException
                || error instanceof GeneralSecurityException;
        if ((!expected || error instanceof SSLException) && error.getCause() != null) {
            return describe(error.getCause());
        }
        // Netty reports a failed system call in unchecked exceptions too, after the name of its native method.
        return message != null && (expected || isFromNetty(error))
                ? message.replaceFirst("^\\w+\\(\\.\\.\\) failed[^:]*: ", "")
                : error.toString();
    }

    private static boolean isFromNetty(Throwable error) {
        StackTraceElement[] trace = error.getStackTrace();
        return error instanceof RuntimeException
                && trace.length > 0
                && trace[0].getClassName().startsWith("io.netty.");
    }
}
