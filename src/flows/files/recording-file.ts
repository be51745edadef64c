import { Document, isCollection, isSeq, type Node, visit, YAMLSeq } from 'yaml';
import { z } from 'zod';
import { FORMAT_VERSIONS } from '../../results/formats.ts';
import type { Recording } from './flow.ts';
import type { Step } from './steps.ts';
import { keysOf, MAX_STEPS, stepSchema } from './steps.ts';
import { Mistake, SETTINGS, YamlSource } from './yaml-source.ts';

const steps = z
  .array(stepSchema, { error: 'it must be a list, with "- " before each step' })
  .max(MAX_STEPS, { error: `a flow can have ${MAX_STEPS} steps at most` });

const recordingFile = keysOf(
  {
    version: z.literal(`${FORMAT_VERSIONS.recording}`, {
      error: `this claude-runner reads version ${FORMAT_VERSIONS.recording}. Upgrade it`,
    }),
    source: z.string(),
    ...SETTINGS,
    answerOnly: z.string(),
    steps,
    afterwards: z.preprocess((given) => given || [], steps),
  },
  'steps: and a list of steps',
)
  .partial()
  .extend({ steps });

/** Reads a `.flow.yaml`. `mistakeIn` knows the project, and may object to a step. Throws a `Mistake`. */
export function parseRecording(
  text: string,
  mistakeIn: (step: Step) => string | undefined = () => undefined,
): Recording {
  const source = new YamlSource(text);
  const { version: _, steps, afterwards = [], ...rest } = source.parse(recordingFile);
  for (const [key, list] of Object.entries({ steps, afterwards })) {
    for (const [index, step] of list.entries()) {
      const mistake = mistakeIn(step);
      if (mistake) throw new Mistake(source.lineOf([key, index]), mistake);
    }
  }
  return { ...rest, steps: steps[0]?.goto ? steps : [{ goto: rest.start ?? '/' }, ...steps], afterwards };
}

export function recordingYaml({ source, as, answerOnly, steps, afterwards }: Recording): string {
  const document = new Document({ version: FORMAT_VERSIONS.recording, source, as, answerOnly });
  return withSteps(document, { steps, afterwards });
}

/** The file's text with other steps. Those that it has already keep their comments. */
export function revisedYaml(text: string, recording: Recording): string {
  return withSteps(new YamlSource(text).document, recording);
}

function withSteps(document: Document, { steps, afterwards }: Pick<Recording, 'steps' | 'afterwards'>): string {
  for (const [key, list] of Object.entries({ steps, afterwards })) {
    const existing = document.get(key);
    const sequence = isSeq<Node>(existing) ? existing : new YAMLSeq<Node>();
    const unused = [...sequence.items];
    sequence.items = list.map((step) => {
      const index = unused.findIndex((node) => Bun.deepEquals(stepSchema.safeParse(node.toJS(document)).data, step));
      return index < 0 ? nodeOf(step) : (unused.splice(index, 1)[0] as Node);
    });
    if (list.length > 0) document.set(key, sequence);
    else document.delete(key);
  }
  return document.toString({ lineWidth: 0 });
}

/** Each key of the step on a line of its own. */
function nodeOf(step: Step): Node {
  const node = new Document().createNode(step);
  visit(node, (_, inner) => {
    if (isCollection(inner) && inner !== node) inner.flow = true;
  });
  return node;
}
