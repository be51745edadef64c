import { Document, isCollection, isSeq, type Node, visit } from 'yaml';
import { z } from 'zod';
import { FORMAT_VERSIONS } from '../../results/formats.ts';
import type { Recording } from './flow.ts';
import type { Step } from './steps.ts';
import { keysOf, MAX_STEPS, SETTINGS, stepSchema } from './steps.ts';
import { YamlSource } from './yaml-source.ts';

const steps = z
  .array(stepSchema, { error: 'it must be a list, with "- " before each step' })
  .max(MAX_STEPS, { error: `a flow can have ${MAX_STEPS} steps at most` });

const recordingFile = keysOf(
  {
    version: z.literal(`${FORMAT_VERSIONS.recording}`, {
      error: `this claude-runner reads version ${FORMAT_VERSIONS.recording}. Upgrade it`,
    }),
    source: z.string(),
    proof: z.string(),
    ...SETTINGS,
    answerOnly: z.string(),
    steps,
    afterwards: z.preprocess((given) => given || [], steps),
  },
  'steps: and a list of steps',
)
  .partial()
  .extend({ steps });

/** Reads a `.flow.yaml`. Throws a `FlowFileError`. */
export function parseRecording(text: string): Recording {
  return recordingIn(new YamlSource(text));
}

/** Reads a recording from YAML. If its first step is not a `goto`, one to `start` is added. */
export function recordingIn(yaml: YamlSource, start?: string): Recording {
  const { version: _, steps, afterwards = [], ...rest } = yaml.parse(recordingFile);
  return { ...rest, steps: steps[0]?.goto ? steps : [{ goto: start ?? rest.start ?? '/' }, ...steps], afterwards };
}

export function recordingYaml({ source, proof, as, answerOnly, steps, afterwards }: Recording): string {
  const cleanUp = afterwards.length > 0 ? afterwards : undefined;
  const content = { version: FORMAT_VERSIONS.recording, source, proof, as, answerOnly, steps, afterwards: cleanUp };
  const document = new Document(content, { aliasDuplicateObjects: false });
  // Write nested values in YAML's inline style, so that each key of a step takes one line.
  visit(document, (_, node, path) => {
    if (isCollection(node) && path.filter(isCollection).length > 2) node.flow = true;
  });
  return document.toString({ lineWidth: 0 });
}

/** Puts the steps of `recording` into an existing file's text. Unchanged steps keep their spelling, and comments stay. */
export function revisedYaml(text: string, recording: Recording): string {
  const [document, revised] = [text, recordingYaml(recording)].map((one) => new YamlSource(one).document) as [
    Document,
    Document,
  ];
  if (recording.proof) document.set('proof', recording.proof);
  for (const key of ['steps', 'afterwards'] as const) {
    const [old, fresh] = [document.get(key), revised.get(key)];
    if (!isSeq<Node>(fresh)) document.delete(key);
    else if (!isSeq<Node>(old)) document.set(key, fresh);
    else old.items = merged(old.items, fresh.items, document);
  }
  return document.toString({ lineWidth: 0 });
}

/** The `fresh` steps as YAML nodes. Unchanged steps reuse their old node; changed ones inherit its comment. */
function merged(old: Node[], fresh: Node[], document: Document): Node[] {
  const stepOf = (node: Node): Step | undefined => stepSchema.safeParse(node.toJS(document)).data;
  const unused = [...old];
  const take = (matches: (node: Node) => boolean): Node | undefined =>
    unused.some(matches) ? unused.splice(unused.findIndex(matches), 1)[0] : undefined;
  const kept = fresh.map((node) => take((one) => Bun.deepEquals(stepOf(one), stepOf(node))));
  return fresh.map((node, index) => {
    const before = kept.slice(0, index).findLast(Boolean);
    const replaced = kept[index] ? undefined : take((one) => !before || old.indexOf(one) > old.indexOf(before));
    return (
      kept[index] ?? Object.assign(node, { commentBefore: replaced?.commentBefore, spaceBefore: replaced?.spaceBefore })
    );
  });
}
