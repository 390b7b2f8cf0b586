package minivm.suite.programs;

import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpSession;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.logging.Level;
import java.util.logging.Logger;
import minivm.suite.Program;
import minivm.suite.Settings;
import minivm.suite.Workers;
import org.apache.catalina.LifecycleException;
import org.apache.catalina.startup.ExpandWar;

/**
 * Tomcat serves a shop on the loopback address, to clients in the same VM. A visitor puts an item into a session's
 * basket with each request, and each page must list the basket so far. Sessions live for a few hundred requests.
 */
public final class Tomcat implements Program {
    private static final int VISITORS = 64, BASKET = 8;

    private final org.apache.catalina.startup.Tomcat server = new org.apache.catalina.startup.Tomcat();
    private final int requests;
    /** Each worker has its own. */
    private final Visitor[][] visitors;
    private final String shop;

    public Tomcat(Settings settings) throws IOException, LifecycleException {
        Logger.getLogger("").setLevel(Level.SEVERE);
        System.setProperty("http.maxConnections", Integer.toString(settings.threads()));
        Path folder = Files.createTempDirectory("minivm-suite");
        server.setBaseDir(folder.toString());
        server.setPort(0);
        server.getConnector().setProperty("address", "127.0.0.1");
        server.addContext("", null);
        server.addServlet("", "shop", new Shop()).addMapping("/basket");
        server.start();
        ExpandWar.delete(folder.toFile()); // It stays empty, and a run that fails would leave it behind.
        shop = "http://127.0.0.1:" + server.getConnector().getLocalPort() + "/basket?item=";

        requests = settings.sized(1000, 5000);
        visitors = new Visitor[settings.threads()][VISITORS];
        for (Visitor[] own : visitors) Arrays.setAll(own, i -> new Visitor());
    }

    private static String page(List<String> basket) {
        StringBuilder page = new StringBuilder("<html><body><ol>");
        for (String item : basket) page.append("<li>").append(item).append("</li>");
        return page.append("</ol></body></html>").toString();
    }

    private static final class Shop extends HttpServlet {
        private static final long serialVersionUID = 1;

        @Override
        protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
            HttpSession session = request.getSession();
            List<String> basket = new ArrayList<>();
            if (session.getAttribute("basket") instanceof String[] earlier) basket.addAll(List.of(earlier));
            basket.add(request.getParameter("item"));
            session.setAttribute("basket", basket.toArray(String[]::new));
            if (basket.size() == BASKET) session.invalidate();
            response.setContentType("text/html;charset=UTF-8");
            response.getWriter().write(page(basket));
        }
    }

    private final class Visitor {
        private final List<String> basket = new ArrayList<>();
        private String cookie;

        void buy(String item) throws IOException {
            HttpURLConnection http = (HttpURLConnection) URI.create(shop + item.replace(' ', '+')).toURL()
                    .openConnection(Proxy.NO_PROXY);
            if (!basket.isEmpty()) http.setRequestProperty("Cookie", cookie);
            try (InputStream body = http.getInputStream()) {
                if (basket.isEmpty()) cookie = http.getHeaderField("Set-Cookie").split(";")[0];
                basket.add(item);
                Program.expectEqual("a basket's page", page(basket),
                        new String(body.readAllBytes(), StandardCharsets.UTF_8));
            }
            if (basket.size() == BASKET) basket.clear();
        }
    }

    @Override
    public void run(Workers workers) throws Exception {
        workers.serve(requests, (worker, i) -> visitors[worker][i % VISITORS].buy(Words.sentence(new Random(i), 30)));
    }

    /** Each page was checked as it came. */
    @Override
    public void check() {}

    @Override
    public void close() throws LifecycleException {
        server.stop();
    }
}
