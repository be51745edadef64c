import { z } from 'zod';

/** Thrown by a tool to reject a call. claude gets the message, and can try something else. */
export class Refusal extends Error {}

/** The result of a tool call: text, or text with a JPEG image. */
export type ToolAnswer = string | { text: string; image: Buffer };

/** One of the tools that the runner serves to claude. */
export interface Tool {
  name: string;
  description: string;
  inputSchema: z.ZodType;
  /** Runs the tool. Throws a `Refusal` for a mistake that claude can correct. */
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
