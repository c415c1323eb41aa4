export const ANOMALY_KINDS = [
  'clipped-text',
  'covered-control',
  'offscreen-control',
  'broken-image',
  'unnamed-control',
  'duplicate-id',
  'leaked-value',
  'blank-page',
] as const;

export type AnomalyKind = (typeof ANOMALY_KINDS)[number];

export type Anomaly = { kind: AnomalyKind; selector: string; detail: string };

export const MAX_OF_A_KIND = 50;
