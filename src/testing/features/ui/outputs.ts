import { z } from 'zod';

const target = z.object({ selector: z.string(), text: z.string().optional() });

/** What every action reports. */
export const actionReport = z.object({
  target: target.optional(),
  navigated: z.boolean().optional(),
  closed: z.boolean().optional(),
});

const scrollPosition = z.object({ left: z.number(), top: z.number(), maxLeft: z.number(), maxTop: z.number() });
export type ScrollPosition = z.output<typeof scrollPosition>;

/** What some add to that. */
const actionDetails = z
  .object({
    to: target,
    checked: z.boolean(),
    value: z.string(),
    menu: z.string().array(),
    selected: z.object({ value: z.string(), label: z.string() }).array(),
    position: scrollPosition,
  })
  .partial();

export const reportWith = (field: keyof typeof actionDetails.shape): z.ZodType<ActionReport> =>
  actionReport.extend({ [field]: actionDetails.shape[field] }) as z.ZodType<ActionReport>;

export type ActionReport = z.output<typeof actionReport> & z.output<typeof actionDetails>;
