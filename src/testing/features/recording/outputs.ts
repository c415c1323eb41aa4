import { z } from 'zod';
import { PROCESSES } from '../../../shared/processes.js';
import { words } from '../../core/routing/inputs.js';

export const whereFields = { process: z.enum(PROCESSES), window: z.number().optional() };

export const gapsField = words().array().optional();
