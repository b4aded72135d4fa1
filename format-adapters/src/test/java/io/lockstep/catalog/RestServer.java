package io.lockstep.catalog;

import io.lockstep.core.Json;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.rest.RESTCatalogAdapter;
import org.apache.iceberg.rest.RESTCatalogServlet;
import org.eclipse.jetty.ee10.servlet.ServletContextHandler;
import org.eclipse.jetty.ee10.servlet.ServletHolder;
import org.eclipse.jetty.server.Server;

/** Iceberg's own REST server over SQLite, behind a check of the bearer token. */
final class RestServer extends SqliteCatalog {
  private final Server server = new Server(new InetSocketAddress("127.0.0.1", 0));
  private final AtomicInteger requests = new AtomicInteger();
  private final AtomicInteger signIns = new AtomicInteger();
  private final AtomicInteger drops = new AtomicInteger();
  private volatile String acceptedToken;
  private volatile boolean down;

  /**
   * Starts it.
   *
   * @param token the one token that it accepts, or null to hand tokens out through OAuth2
   */
  RestServer(Path folder, String token, JdbcCatalog backend) throws Exception {
    super(folder, backend, "V1");
    acceptedToken = token == null ? "issued" : token;
    ServletContextHandler context = new ServletContextHandler();
    context.addServlet(new ServletHolder(new Guarded()), "/*");
    server.setHandler(context);
    server.start();
  }

  @Override
  public Map<String, String> address() {
    return Map.of(
        "uri",
        server.getURI().toString(),
        "oauth2-server-uri",
        server.getURI() + "v1/oauth/tokens");
  }

  @Override
  public void setDown(boolean down) {
    this.down = down;
  }

  @Override
  public OptionalInt requests() {
    return OptionalInt.of(requests.get());
  }

  int signIns() {
    return signIns.get();
  }

  int drops() {
    return drops.get();
  }

  void expireTokens() {
    acceptedToken += "-again";
  }

  @Override
  public void close() throws Exception {
    server.stop();
    super.close();
  }

  /** A backend that registers over an existing name, as Polaris does. */
  static final class Overwriting extends JdbcCatalog {
    @Override
    public synchronized Table registerTable(TableIdentifier name, String file, boolean overwrite) {
      if (overwrite) {
        dropTable(name, false);
      }
      return registerTable(name, file);
    }
  }

  private final class Guarded extends RESTCatalogServlet {
    private static final long serialVersionUID = 1L;

    Guarded() {
      super(new RESTCatalogAdapter(jdbc));
    }

    @Override
    protected void service(HttpServletRequest request, HttpServletResponse response)
        throws ServletException, IOException {
      requests.incrementAndGet();
      String authorization = request.getHeader("Authorization");
      if (down) {
        refuse(response, 500, "Cannot serve " + authorization);
      } else if (request.getRequestURI().endsWith("/oauth/tokens")) {
        signIn(request, response);
      } else if (!("Bearer " + acceptedToken).equals(authorization)) {
        refuse(response, 401, "Not accepted: " + authorization);
      } else {
        if (request.getMethod().equals("DELETE")) {
          drops.incrementAndGet();
        }
        super.service(request, response);
      }
    }

    private void signIn(HttpServletRequest request, HttpServletResponse response)
        throws IOException {
      String secret = request.getParameter("client_secret");
      Map<String, String> answer;
      if ("test-client-secret".equals(secret)
          && "PRINCIPAL_ROLE:ALL".equals(request.getParameter("scope"))) {
        signIns.incrementAndGet();
        answer = Map.of("access_token", acceptedToken, "token_type", "bearer");
      } else {
        response.setStatus(401);
        answer = Map.of("error", "invalid_client", "error_description", "Not accepted: " + secret);
      }
      response.getWriter().print(Json.write(answer));
    }

    private void refuse(HttpServletResponse response, int code, String message) throws IOException {
      response.setStatus(code);
      response
          .getWriter()
          .print(
              Json.write(
                  Map.of("error", Map.of("code", code, "type", "Refused", "message", message))));
    }
  }
}
