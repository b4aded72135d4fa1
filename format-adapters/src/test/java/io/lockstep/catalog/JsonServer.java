package io.lockstep.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.OptionalInt;
import java.util.concurrent.atomic.AtomicInteger;

/** An HTTP server on loopback that answers one request at a time, and can be down or throttle. */
abstract class JsonServer implements TestCatalog {
  private final HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
  private final AtomicInteger requests = new AtomicInteger();
  private final AtomicInteger toThrottle = new AtomicInteger();
  private volatile boolean down;

  record Answer(int status, String body) {}

  JsonServer() throws IOException {
    server.createContext("/", this::serve);
    server.start();
  }

  abstract Answer answer(HttpExchange request, String body) throws Exception;

  abstract Answer throttled();

  String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  void throttleNext(int count) {
    toThrottle.set(count);
  }

  @Override
  public void setDown(boolean down) {
    this.down = down;
  }

  @Override
  public OptionalInt requests() {
    return OptionalInt.of(requests.get());
  }

  @Override
  public void close() throws Exception {
    server.stop(0);
  }

  private void serve(HttpExchange exchange) throws IOException {
    requests.incrementAndGet();
    String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
    Answer answer;
    try {
      if (down) {
        answer =
            new Answer(500, "Cannot serve " + exchange.getRequestHeaders().get("Authorization"));
      } else {
        answer = toThrottle.getAndDecrement() > 0 ? throttled() : answer(exchange, body);
      }
    } catch (Exception | AssertionError e) {
      answer = new Answer(400, e.toString());
    }
    byte[] bytes = answer.body().getBytes(UTF_8);
    exchange.sendResponseHeaders(answer.status(), bytes.length);
    exchange.getResponseBody().write(bytes);
    exchange.close();
  }
}
