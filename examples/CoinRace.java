import dev.tickgate.client.DeterminismCheck;
import dev.tickgate.client.JoinOptions;
import dev.tickgate.client.Match;
import dev.tickgate.client.Simulation;
import dev.tickgate.client.Tickgate;
import dev.tickgate.client.TickgateException;
import dev.tickgate.protocol.Entry;
import dev.tickgate.protocol.Frame;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.FutureTask;

/**
 * Two bots race for coins, one over TCP and one over WebSocket. Halfway, one is cut off and comes
 * back. With a gateway running: {@code java -cp target/tickgate-client.jar examples/CoinRace.java}
 */
// In no package, so that it runs as a single source file.
@SuppressWarnings("DefaultPackage")
public final class CoinRace {
  private static final int FRAMES = 100;

  private CoinRace() {}

  public static void main(String[] args) throws Exception {
    String tcp = args.length > 0 ? args[0] : "tcp://localhost:7700";
    String webSocket = args.length > 1 ? args[1] : "ws://localhost:7701/ws";

    List<Frame> madeUp =
        DeterminismCheck.randomFrames(
            2, 10_000, 1, (slot, random) -> new byte[] {(byte) random.nextInt(4)});
    DeterminismCheck.run(() -> new Game(1), madeUp)
        .ifPresent(
            divergence -> {
              throw new IllegalStateException("the rules are not deterministic: " + divergence);
            });

    String room = "race-" + UUID.randomUUID();
    FutureTask<Long> bob = new FutureTask<>(() -> play(webSocket, room, "bob", FRAMES / 2));
    new Thread(bob).start();
    boolean agree = play(tcp, room, "ann", -1) == bob.get();
    System.out.println(agree ? "The state hashes are equal." : "The state hashes DIFFER.");
    System.exit(agree ? 0 : 1);
  }

  /** Plays one seat, and returns the hash of the final state. */
  private static long play(String url, String room, String name, int cutAtFrame)
      throws TickgateException, InterruptedException {
    try (Match match = Tickgate.join(url, JoinOptions.player(name).room(room))) {
      match.onState(state -> System.out.println(name + " is " + state));
      Game game = new Game(match.seed());
      match.ready();
      while (!match.isOver()) {
        for (Frame frame : match.poll()) {
          game.step(frame);
          match.checksum(frame.seq(), game.stateHash());
          if (frame.seq() == FRAMES - 1) {
            System.out.printf("%s on %s: %s, hash %016x%n", name, url, game, game.stateHash());
            return game.stateHash();
          }
          match.send(new byte[] {game.directionToCoin(match.slot())});
          if (frame.seq() == cutAtFrame) {
            match.reconnect();
          }
        }
        // A real game would draw here, with match.alpha(), and wait for the screen.
        Thread.sleep(16);
      }
      throw new IllegalStateException("the match ended early", match.failure().orElse(null));
    }
  }

  /** The rules: integers only, randomness only from the seed, change only from frames. */
  private static final class Game implements Simulation {
    private static final int SIZE = 8;
    private static final int[] DX = {1, -1, 0, 0};
    private static final int[] DY = {0, 0, 1, -1};

    private final int[] x = {0, SIZE - 1};
    private final int[] y = {0, SIZE - 1};
    private final int[] coins = new int[2];
    private final Random random;
    private int coin;

    Game(long seed) {
      random = new Random(seed);
      coin = random.nextInt(SIZE * SIZE);
    }

    @Override
    public void step(Frame frame) {
      for (Entry input : frame.inputs()) {
        byte[] command = input.payload();
        // Anyone can send anything, and every client must ignore it alike.
        if (command.length == 1 && command[0] >= 0 && command[0] < DX.length) {
          move(input.slot(), command[0]);
        }
      }
    }

    @Override
    public long stateHash() {
      return Arrays.deepHashCode(new int[][] {x, y, coins, {coin}});
    }

    byte directionToCoin(int slot) {
      if (x[slot] != coin % SIZE) {
        return (byte) (x[slot] < coin % SIZE ? 0 : 1);
      }
      return (byte) (y[slot] < coin / SIZE ? 2 : 3);
    }

    private void move(int slot, int direction) {
      x[slot] = Math.floorMod(x[slot] + DX[direction], SIZE);
      y[slot] = Math.floorMod(y[slot] + DY[direction], SIZE);
      if (y[slot] * SIZE + x[slot] == coin) {
        coins[slot]++;
        coin = random.nextInt(SIZE * SIZE);
      }
    }

    @Override
    public String toString() {
      return "coins " + Arrays.toString(coins);
    }
  }
}
