import type { Protocol } from 'devtools-protocol';

/** Of the harness's own code, which the protocol has run. What that has thrown is thrown here. */
export function resultOf({
  result,
  exceptionDetails,
}: Protocol.Runtime.EvaluateResponse): Protocol.Runtime.RemoteObject {
  if (exceptionDetails) throw new Error(result.description ?? exceptionDetails.text);
  return result;
}
