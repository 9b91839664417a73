package dev.tickgate.bus;

/** Bus addresses. Each begins with its node, so that routing a message needs no lookup. */
public final class Addresses {
  private Addresses() {}

  public static String host(String node, int loop) {
    return node + "/host/" + loop;
  }

  public static String gateway(String node, int loop) {
    return node + "/gateway/" + loop;
  }

  public static String nodeOf(String address) {
    return address.substring(0, Math.max(0, address.indexOf('/')));
  }

  public static boolean onSameNode(String first, String second) {
    return first.regionMatches(0, second, 0, first.indexOf('/') + 1);
  }
}
