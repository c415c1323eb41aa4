import { expect, it } from 'vitest';
import { ownerIn } from '../../src/shared/gateway/socketOwner.ts';

const connection = { clientAddress: '127.0.0.1', clientPort: 0xa000, serverAddress: '127.0.0.1', serverPort: 3010 };
const row = (local, remote, uid, inode) =>
  `   7: ${local} ${remote} 01 00000000:00000000 00:00000000 00000000  ${uid}        0 ${inode} 1 0 20 4 30 10 -1\n`;
const serverRow = row('0100007F:0BC2', '0100007F:A000', 1000, 11);

it("reads the client's row, not the server's", () => {
  expect(ownerIn(serverRow + row('0100007F:A000', '0100007F:0BC2', 1001, 12), 4, connection)).toBe(1001);
  expect(ownerIn(serverRow, 4, connection)).toBeUndefined();
});

it('does not take another client on the same port number for this one', () => {
  expect(ownerIn(row('0200007F:A000', '0100007F:0BC2', 1000, 12), 4, connection)).toBeUndefined();
});

it("does not take a closed socket for root's", () => {
  expect(ownerIn(row('0100007F:A000', '0100007F:0BC2', 0, 0), 4, connection)).toBeUndefined();
});

it('finds an IPv4-mapped client in the IPv6 table', () => {
  const mapped = '0000000000000000FFFF00000100007F';
  expect(ownerIn(row(`${mapped}:A000`, `${mapped}:0BC2`, 1001, 12), 6, connection)).toBe(1001);
});
