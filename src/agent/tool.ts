import { z } from 'zod';

/** Why a call of claude's is not carried out. claude is told, and goes on. */
export class Refusal extends Error {}

/** What claude gets back. The image is a JPEG. */
export type ToolAnswer = string | { text: string; image: Buffer };

/** One of the tools that the runner serves to claude. */
export interface Tool {
  name: string;
  description: string;
  inputSchema: z.ZodType;
  /** Throws a `Refusal` for what claude can mend. */
  call(input: unknown): Promise<ToolAnswer> | ToolAnswer;
}

export function tool<Shape extends z.ZodRawShape>(
  name: string,
  description: string,
  shape: Shape,
  call: (input: z.output<z.ZodObject<Shape>>) => Promise<ToolAnswer> | ToolAnswer,
): Tool {
  return { name, description, inputSchema: z.strictObject(shape), call };
}
