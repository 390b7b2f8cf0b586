import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;

/** Usage: Peer SOCKET REQUEST... Sends each on a connection of its own, with a zero for each comma, and prints the reply. */
public class Peer {
    public static void main(String[] args) throws IOException {
        for (int i = 1; i < args.length; i++) {
            try (SocketChannel channel = SocketChannel.open(UnixDomainSocketAddress.of(args[0]))) {
                Channels.newOutputStream(channel).write(args[i].replace(',', '\0').getBytes());
                channel.shutdownOutput();
                System.out.print(new String(Channels.newInputStream(channel).readAllBytes()));
            }
        }
    }
}
