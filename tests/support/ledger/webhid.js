// Gives a browser's pages a `navigator.hid` with one device, behind which is a stand-in Ledger. The maker's WebHID
// transport then runs as it is, with its 64-byte reports.

/** Runs in the page. A report has a channel (2 bytes), a tag, a number (2), and in the first the APDU's length (2). */
function install() {
  const [hid, device] = [new EventTarget(), new EventTarget()];
  let received = [];

  async function answer(channel, apdu) {
    const reply = await globalThis.ledgerExchange(apdu);
    if (!reply) return void hid.dispatchEvent(Object.assign(new Event('disconnect'), { device }));
    const rest = [reply.length >> 8, reply.length & 0xff, ...reply];
    for (let number = 0; rest.length > 0; number++) {
      const report = new Uint8Array(64);
      report.set([...channel, 5, 0, number, ...rest.splice(0, 59)]);
      device.dispatchEvent(Object.assign(new Event('inputreport'), { data: new DataView(report.buffer) }));
    }
  }

  Object.assign(device, {
    vendorId: 0x2c97,
    productId: 0x5011,
    open: async () => {},
    close: async () => {},
    async sendReport(_, report) {
      received.push(...report.subarray(5));
      const length = received[0] * 256 + received[1];
      if (received.length < 2 + length) return;
      void answer(report.subarray(0, 2), received.slice(2, 2 + length));
      received = [];
    },
  });
  const chosen = async (choosing) => ((await globalThis.ledgerIsChosen(choosing)) ? [device] : []);
  Object.assign(hid, { getDevices: () => chosen(false), requestDevice: () => chosen(true) });
  Object.defineProperty(Navigator.prototype, 'hid', { get: () => hid, configurable: true });
}

/** The result's `plugged` says whether there is a device to choose, and the device answers only once `held` resolves. */
export async function plugIn(browser, ledger) {
  const port = { plugged: true, granted: false, held: undefined };
  await browser.exposeFunction('ledgerIsChosen', (choosing) => port.plugged && (port.granted ||= choosing));
  await browser.exposeFunction('ledgerExchange', async (apdu) => {
    await port.held;
    return ledger.exchange(apdu).then(
      (reply) => [...reply],
      () => null,
    );
  });
  await browser.addInitScript(install);
  return port;
}
