import { Deadline } from '../../src/shared/deadline.ts';
import { IpcTap } from '../../src/testing/core/ipc/ipcTap.ts';
import { Requests } from '../../src/testing/core/requests/requests.ts';

export const newRequest = (input = {}) => ({ deadline: new Deadline(10_000), input });

/** The requests and the tap, with what a page and its preload would say to them. */
export function coreLogic() {
  const requests = new Requests(async (failure) => failure);
  const tap = new IpcTap(requests);
  const eventFrom = (window) => ({ sender: { id: window } });
  return {
    requests,
    tap,
    /** A request that stays under way until `answer`. */
    open() {
      const answered = Promise.withResolvers();
      const request = newRequest();
      let scope;
      const reply = requests.run(request, (own) => ((scope = own), answered.promise));
      return { scope, deadline: request.deadline, answer: () => (answered.resolve({ ok: true }), reply) };
    },
    says: (window, message) => tap.hearPreload(eventFrom(window), message),
    calls: (window, channel, args = [], type = 'invoke') => tap.begin(type, channel, eventFrom(window), args),
    misses: (window, channel) => tap.miss('invoke', channel, eventFrom(window), []),
  };
}
