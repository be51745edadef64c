import { statSync } from 'node:fs';
import { dirname, relative } from 'node:path';
import { sectionsOf } from '../../config/accounts.ts';
import { mistakeInClock, mistakeInTimezone } from '../../config/clock.ts';
import {
  exploredDir,
  FLOW_FILE,
  flowFilesIn,
  flowNameOf,
  MAX_FLOW_BYTES,
  readFlowText,
} from '../../config/flow-files.ts';
import { suggest } from '../../config/problems.ts';
import type { Config } from '../../config/resolve.ts';
import { CRITERION } from '../../results/labels.ts';
import { SetupError } from '../../system/errors.ts';
import { type FlowPolicy, teamPolicy } from '../policy.ts';
import { unsafeStepIn } from './clean-up-rules.ts';
import type { Flow, FlowSettings, Recording } from './flow.ts';
import { recordingIn } from './recording-file.ts';
import { mistakeInNames, mistakeInStep } from './step-rules.ts';
import { isExpectation } from './steps.ts';
import { parseFlowText } from './text-file.ts';
import { FlowFileError, YamlSource } from './yaml-source.ts';

/** Loads every flow. Throws a `SetupError` with the file and line of each flow's first mistake. */
export function loadFlows(config: Config, policy: FlowPolicy = teamPolicy(config)): Flow[] {
  const mistakes: string[] = [];
  const byName = Map.groupBy(flowFilesIn(policy.dir), flowNameOf);
  const flows = [...byName].flatMap(([name, files]) => {
    try {
      return [loadFlow(name, files, config, policy)];
    } catch (error) {
      if (!(error instanceof SetupError)) throw error;
      mistakes.push(error.message);
      return [];
    }
  });
  if (mistakes.length > 0) throw new FlowFilesError(mistakes);
  return flows;
}

/** Some flow files cannot be loaded. `mistakes` has one message for each flow. */
export class FlowFilesError extends SetupError {
  constructor(readonly mistakes: string[]) {
    super(mistakes.join('\n'));
  }
}

function loadFlow(name: string, files: string[], config: Config, policy: FlowPolicy): Flow {
  const stem = `${files[0]?.replace(FLOW_FILE, '')}`;
  const [textFile, recordingFile] = [`${stem}.flow.md`, `${stem}.flow.yaml`];
  const stray = files.find((file) => file !== textFile && file !== recordingFile);
  if (stray) {
    const rule = stray.startsWith(`${stem}.`)
      ? 'End its name with .flow.md or .flow.yaml.'
      : `Another flow is named ${name}. Rename one of them.`;
    throw new SetupError(`${relative('.', stray)}: ${rule}`);
  }

  const text = files.includes(textFile)
    ? readFlowFile(textFile, (source) =>
        parseFlowText(source, (settings, yaml) => checkSettings(settings, yaml, config, policy)),
      )
    : undefined;
  const place = dirname(recordingFile) === exploredDir(policy.dir) && { isExplored: true as const };
  const flow = { name: policy.criteriaOf ? CRITERION + name : name, text, recordingFile, ...place, ...text?.settings };
  if (!files.includes(recordingFile)) return flow;

  return readFlowFile(recordingFile, (recordingYaml) => {
    const yaml = new YamlSource(recordingYaml);
    const recording = recordingIn(yaml, flow.start);
    // An outdated recording is not checked: a file or a role that it refers to may be gone by now.
    if (text && recording.source && recording.source !== text.hash) return { ...flow, recordingYaml };
    checkRecording(recording, yaml, config, policy);
    const { as, lock, clock, timezone, draft, ignore, fromSeed, finding } = recording;
    return { as, lock, clock, timezone, draft, ignore, fromSeed, finding, ...flow, recording, recordingYaml };
  });
}

function readFlowFile<Value>(file: string, parse: (source: string) => Value): Value {
  const shown = relative('.', file);
  if (statSync(file).size > MAX_FLOW_BYTES)
    throw new SetupError(`${shown} is over 200 KB, which is the limit for a flow. Split the flow.`);
  const source = readFlowText(file);
  try {
    for (const [index, line] of source.split('\n').entries()) {
      if (/[\0\uFFFD]/.test(line))
        throw new FlowFileError(index + 1, 'This is not UTF-8 text. Save the file as UTF-8.');
      if (line.startsWith('<<<<<<< ')) throw new FlowFileError(index + 1, 'This is a merge conflict. Resolve it.');
    }
    return parse(source);
  } catch (error) {
    throw error instanceof FlowFileError ? new SetupError(`${shown}:${error.line}: ${error.message}`) : error;
  }
}

function checkSettings(settings: FlowSettings, yaml: YamlSource, config: Config, policy: FlowPolicy): void {
  const { as, start, clock, timezone, draft } = settings;
  const sections = sectionsOf(config);
  const hint = sections.length > 0 ? suggest(as ?? '', sections) : 'Add it under auth.logins in the config.';
  const mistakes = {
    as:
      as &&
      (!draft || policy.criteriaOf) &&
      !sections.includes(as) &&
      `${as} names no section, and no account under auth. ${hint}`,
    start: start && mistakeInStep({ goto: start }, config, policy.dir),
    clock: mistakeInClock(clock),
    timezone: mistakeInTimezone(timezone),
  };
  for (const [key, mistake] of Object.entries(mistakes)) {
    if (mistake) throw new FlowFileError(yaml.lineOf([key]), `${key}: ${mistake}`);
  }
}

function checkRecording(recording: Recording, yaml: YamlSource, config: Config, policy: FlowPolicy): void {
  const { steps, afterwards, source } = recording;
  yaml.checkTexts();
  checkSettings(recording, yaml, config, policy);
  // Skip the opening goto that `recordingIn` may have added, so that the indexes match the file's steps.
  const writtenSteps = yaml.document.hasIn(['steps', steps.length - 1]) ? steps : steps.slice(1);
  for (const [key, list] of Object.entries({ steps: writtenSteps, afterwards })) {
    for (const [index, step] of list.entries()) {
      const earlier = key === 'steps' ? list.slice(0, index) : undefined;
      const mistake = mistakeInStep(step, config, policy.dir) ?? mistakeInNames(step, earlier);
      if (mistake) throw new FlowFileError(yaml.lineOf([key, index]), mistake);
    }
  }

  const canFail = steps.some((step) => isExpectation(step) || step.run || (step.download && !step.optional));
  if (!canFail)
    throw new FlowFileError(
      yaml.lineOf(['steps']),
      'No step expects anything, so the flow could never fail. Add a step such as expect: text.',
    );

  const unsafe = unsafeStepIn(recording);
  const orRecord = source ? ' Or delete this file, and claude records the flow again.' : '';
  if (unsafe) throw new FlowFileError(yaml.lineOf(['afterwards', unsafe.index]), unsafe.reason + orRecord);
}
