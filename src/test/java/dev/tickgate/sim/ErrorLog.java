package dev.tickgate.sim;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.AppenderBase;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Fails every test during which the server logged an error that the test did not take. */
public final class ErrorLog extends AppenderBase<ILoggingEvent> implements AfterEachCallback {
  private static final List<String> ERRORS = new CopyOnWriteArrayList<>();

  public static List<String> take() {
    List<String> taken = List.copyOf(ERRORS);
    ERRORS.clear();
    return taken;
  }

  @Override
  protected void append(ILoggingEvent event) {
    if (event.getLevel().equals(Level.ERROR)) {
      ERRORS.add(
          event.getFormattedMessage()
              + (event.getThrowableProxy() == null
                  ? ""
                  : "\n" + ThrowableProxyUtil.asString(event.getThrowableProxy())));
    }
  }

  @Override
  public void afterEach(ExtensionContext context) {
    assertThat(take()).as("logged errors").isEmpty();
  }
}
