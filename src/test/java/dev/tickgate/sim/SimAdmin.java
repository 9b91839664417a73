package dev.tickgate.sim;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tickgate.admin.Switchboard;
import dev.tickgate.bus.Answer;
import dev.tickgate.bus.Command;
import dev.tickgate.protocol.Seat;
import io.vertx.core.json.JsonObject;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** The admin API's commands, on the virtual clock. */
public record SimAdmin(VirtualTime time, Switchboard switchboard) {
  public Answer ask(Command.ForMatch command) {
    return await(switchboard.ask(command));
  }

  public JsonObject inspect(String match) {
    Answer answer = ask(new Command.Inspect(match));
    assertThat(answer.status()).as(answer.text()).isEqualTo(200);
    return new JsonObject(answer.text());
  }

  public Answer create(String data, String... players) {
    List<Seat> seats =
        IntStream.range(0, players.length)
            .mapToObj(
                slot -> new Seat(slot, players[slot], false, ("team" + slot % 2).getBytes(UTF_8)))
            .toList();
    return await(
        switchboard.create(new Command.Create("room", "default", data.getBytes(UTF_8), seats)));
  }

  /** Makes room "room" for these players, and returns its match. */
  public String plan(String... players) {
    Answer answer = create("map", players);
    assertThat(answer.status()).as(answer.text()).isEqualTo(201);
    return new JsonObject(answer.text()).getString("match");
  }

  private Answer await(CompletableFuture<Answer> answer) {
    time.settle();
    for (int i = 0; i < 10_000 && !answer.isDone(); i++) {
      time.advance(ofMillis(1));
    }
    return answer.getNow(null);
  }
}
