package dev.docket.internal.web.mcp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.docket.error.RefusedException;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.mock.web.MockHttpServletRequest;

class AllowedOriginsTest {
  private final AllowedOrigins origins = new AllowedOrigins(List.of("https://App.example/"));

  @ParameterizedTest
  @CsvSource({
    "127.0.0.1, localhost:8080, http://localhost:8080, true",
    "0:0:0:0:0:0:0:1, [::1]:8080, http://[::1]:8080, true",
    "192.0.2.1, docket.example, https://docket.example, true",
    "127.0.0.1, docket.example, https://app.example, true",
    "192.0.2.1, docket.example, https://docket.example.other.example, false",
    "127.0.0.1, localhost:8080, http://localhost:3000, false",
    "127.0.0.1, rebound.example:8080, http://rebound.example:8080, false",
    "0:0:0:0:0:0:0:1, rebound.example:8080, http://rebound.example:8080, false"
  })
  void allowsItsOwnPagesAndListedOnes(String local, String host, String origin, boolean allowed) {
    var request = new MockHttpServletRequest();
    request.setLocalAddr(local);
    request.addHeader("Host", host);
    request.addHeader("Origin", origin);
    assertThat(catchThrowableOfType(RefusedException.class, () -> origins.check(request)) == null)
        .isEqualTo(allowed);
  }
}
