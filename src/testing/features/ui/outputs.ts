import { z } from 'zod';
import { inBrief } from '../../core/routing/brief.js';

const described = z.object({ selector: z.string(), text: z.string().optional() });
const target = inBrief(described.optional(), (value) => {
  const { text } = value as z.output<typeof described>;
  return text && { text };
});

/** What every action reports. */
export const actionReport = z.object({
  target,
  navigated: z.boolean().optional(),
  closed: z.boolean().optional(),
});

const scrollPosition = z.object({ left: z.number(), top: z.number(), maxLeft: z.number(), maxTop: z.number() });
export type ScrollPosition = z.output<typeof scrollPosition>;

/** What some add to that. */
const actionDetails = z
  .object({
    checked: z.boolean(),
    value: z.string(),
    menu: z.string().array(),
    selected: z.object({ value: z.string(), label: z.string() }).array(),
    position: scrollPosition,
  })
  .partial()
  .extend({ to: target });

export const reportWith = (field: keyof typeof actionDetails.shape): z.ZodType<ActionReport> =>
  actionReport.extend({ [field]: actionDetails.shape[field] }) as z.ZodType<ActionReport>;

export type ActionReport = z.output<typeof actionReport> & z.output<typeof actionDetails>;
