using System;
using System.Collections.Generic;
using Tickgate.Protocol;

namespace Tickgate.Core
{
    /// <summary>
    /// Packs commands into numbered inputs, one per frame, and keeps each until it has appeared in a frame or no longer can.
    /// It counts from frames received, so it needs no clock and no poll.
    /// </summary>
    internal sealed class InputSender
    {
        private const int MaxQueuedCommands = 1024;

        private readonly Uplink uplink;
        private readonly EventQueue events;
        private readonly CommandPool pool = new();
        private readonly Queue<Command> queued = new(MaxQueuedCommands);
        private readonly List<Command> unconfirmed = new(CommandPool.Prepared);
        private readonly List<ByteView> payloads = new(Wire.MaxPayloads);
        private Welcome welcome;
        private int nextSeq;
        private bool resentOnThisLink;
        private bool sentOnThisLink;

        public InputSender(Welcome welcome, Uplink uplink, EventQueue events)
        {
            this.welcome = welcome;
            this.uplink = uplink;
            this.events = events;
            OnWelcome(welcome);
        }

        public int UnconfirmedCommands => unconfirmed.Count;

        public void Queue(ByteView command)
        {
            if (queued.Count < MaxQueuedCommands) queued.Enqueue(pool.CopyOf(command));
            else events.Add(new Dropped(command.ToArray()));
        }

        public void OnWelcome(Welcome newWelcome)
        {
            welcome = newWelcome;
            // Inputs without payloads are not kept, so their numbers are used again.
            nextSeq = Math.Max(welcome.NextInput, unconfirmed.Count == 0 ? 0 : unconfirmed[unconfirmed.Count - 1].Seq + 1);
            resentOnThisLink = false;
            sentOnThisLink = false;
        }

        /// <summary>Sends again what the server has forgotten. It goes first on each connection.</summary>
        public void Resend()
        {
            if (resentOnThisLink) return;
            resentOnThisLink = true;
            for (int i = 0; i < unconfirmed.Count; i++)
            {
                int seq = unconfirmed[i].Seq;
                if (seq < welcome.NextInput) continue;
                payloads.Add(unconfirmed[i].Copy.Written);
                if (i + 1 == unconfirmed.Count || unconfirmed[i + 1].Seq != seq) SendPayloads(seq);
            }
        }

        /// <summary>Sends an input for each of the next <paramref name="delay"/> frames that has none yet.</summary>
        public void TopUp(int openFrame, int delay)
        {
            nextSeq = Math.Max(nextSeq, openFrame);
            while (nextSeq < openFrame + delay) SendNext();
            // A duplicate, which says "loaded".
            if (!sentOnThisLink) SendPayloads(nextSeq - 1);
        }

        /// <summary>Sends all queued commands that the lead allows, before leaving.</summary>
        public void SendLastCommands(int openFrame)
        {
            nextSeq = Math.Max(nextSeq, openFrame);
            while (queued.Count > 0 && nextSeq <= openFrame + welcome.MaxInputLead) SendNext();
        }

        /// <summary>Takes every frame once, in order.</summary>
        public void OnFrame(Frame frame)
        {
            foreach (Entry input in frame.Inputs)
            {
                if (input.Slot == welcome.Slot) Confirm(input.Kind == EntryKind.Input ? frame.Seq : input.IntendedSeq);
            }
            DropUnconfirmed(frame.Seq - welcome.LateWindow);
        }

        public void DropUnconfirmed(int lastSeq)
        {
            int count = 0;
            while (count < unconfirmed.Count && unconfirmed[count].Seq <= lastSeq) Drop(unconfirmed[count++]);
            unconfirmed.RemoveRange(0, count);
        }

        public void DropUnsent()
        {
            while (queued.Count > 0) Drop(queued.Dequeue());
        }

        private void Confirm(int seq)
        {
            int first = 0;
            while (first < unconfirmed.Count && unconfirmed[first].Seq < seq) first++;
            int end = first;
            while (end < unconfirmed.Count && unconfirmed[end].Seq == seq) pool.Release(unconfirmed[end++]);
            unconfirmed.RemoveRange(first, end - first);
        }

        private void Drop(Command command)
        {
            events.Add(new Dropped(command.Copy.Written.ToArray()));
            pool.Release(command);
        }

        private void SendNext()
        {
            int room = welcome.MaxInputBytes;
            while (queued.Count > 0 && payloads.Count < Wire.MaxPayloads && queued.Peek().Copy.Size <= room)
            {
                Command command = queued.Dequeue();
                room -= command.Copy.Size;
                command.Seq = nextSeq;
                unconfirmed.Add(command);
                payloads.Add(command.Copy.Written);
            }
            SendPayloads(nextSeq++);
        }

        private void SendPayloads(int seq)
        {
            sentOnThisLink = true;
            uplink.Out?.Input(seq, payloads);
            payloads.Clear();
        }
    }
}
