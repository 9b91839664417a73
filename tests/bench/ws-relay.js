// The workload of compare.py on the `ws` package, as people usually write it.
// node ws-relay.js PORT [CERTIFICATE KEY]
import { Buffer } from "node:buffer";
import { readFileSync } from "node:fs";
import http from "node:http";
import https from "node:https";
import { WebSocketServer } from "ws";

const rooms = new Map();

function openRoom(id) {
  const room = { players: new Set(), inputs: Buffer.alloc(8 * 16), number: 0 };
  room.timer = setInterval(() => {
    const frame = Buffer.allocUnsafe(4 + room.inputs.length);
    frame.writeUInt32LE(++room.number);
    room.inputs.copy(frame, 4);
    for (const player of room.players) player.send(frame);
  }, 1000 / 30);
  rooms.set(id, room);
  return room;
}

const [port, certificate, key] = process.argv.slice(2);
const server = key
  ? https.createServer({ cert: readFileSync(certificate), key: readFileSync(key) })
  : http.createServer();
server.listen(+port, "127.0.0.1");

new WebSocketServer({ server }).on("connection", (socket) => {
  socket.on("error", () => {});
  socket.once("message", (hello) => {
    const id = hello.readUInt32LE(0),
      seat = hello.readUInt32LE(4);
    const room = rooms.get(id) ?? openRoom(id);
    room.players.add(socket);
    socket.on("message", (input) => input.copy(room.inputs, seat * 16, 0, 16));
    socket.on("close", () => {
      room.players.delete(socket);
      if (!room.players.size) (clearInterval(room.timer), rooms.delete(id));
    });
  });
});
