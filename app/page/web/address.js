// The end of the page's address: #40 is action 40, and #3:40 that action of the third reel.

// Browsers refuse a page that rewrites its address too often. This allows a burst, then a steady pace.
const ADDRESS_PACE = 500;
const ADDRESS_BURST = 30;

class Address {
  constructor(severalReels) {
    this.severalReels = severalReels;
    this.due = -Infinity;
  }

  // The reel's index and the action.
  static read() {
    const [, reel = 1, action = 0] = location.hash.match(/^#(?:(\d+):)?(\d+)$/) ?? [];
    return [reel - 1, Number(action)];
  }

  write(number, action) {
    clearTimeout(this.timer);
    if (String(Address.read()) === String([number, action])) return;
    const now = performance.now();
    if (this.due > now) {
      this.timer = setTimeout(() => this.write(number, action), this.due - now);
      return;
    }
    this.due = Math.max(this.due, now - ADDRESS_BURST * ADDRESS_PACE) + ADDRESS_PACE;
    history.replaceState(null, "", this.severalReels ? `#${number + 1}:${action}` : `#${action}`);
  }
}
