// What `--calibration` reads. Users keep it: fields may be added, but never changed or removed within a format.
// It names everything and relies on no order of items or options, so a test may be rearranged and reworded freely.
import { DISTRIBUTIONS, METHODS } from '../analysis/settings.js';
import { InputError } from '../errors.js';
import type { Specification } from '../models/build.js';
import { PROFILE_SHARE } from '../models/distribution.js';
import { valueOf, type Model } from '../models/model.js';
import { describeLabel, valuesFrom, type NamedValue } from '../models/named.js';
import { codingOf } from '../qmatrix/levels.js';
import { membersOf, toBits, type Mask } from '../qmatrix/mask.js';
import { closure, permittedProfiles } from '../qmatrix/profiles.js';
import { analysedItems, namesIn, type Item, type Test } from '../qmatrix/test.js';
import { isText, listOf, objectOf, oneOf, optional, texts, type Check } from '../shape.js';
import { listed } from '../wording.js';

const FORMAT = 1;

interface SavedItem {
  id: string;
  /** Under mc-cdt alone. */
  testlet?: string;
  /** By label. */
  options?: { label: string; key: boolean; has: string[]; level: number }[];
  scale?: string[];
  needs?: string[];
}

export interface Calibration extends Specification {
  format: typeof FORMAT;
  /** `requires` holds indirect prerequisites too. */
  attributes: { name: string; requires: string[] }[];
  items: SavedItem[];
  /** As in the result, without the shares of profiles. */
  parameters: NamedValue[];
  /** Under `free`: the share of each permitted profile, in ascending order with the first attribute as the lowest bit. */
  shares?: number[];
}

const sortedNames = (mask: Mask, { attributes }: Test): string[] => namesIn(mask, attributes).sort();
const stored = (value: number): number => +value.toPrecision(10);

const savedAttributes = (test: Test): Calibration['attributes'] =>
  test.attributes.map(({ name, requires }) => ({
    name,
    requires: sortedNames(closure(requires, test.attributes), test),
  }));

function savedItem(item: Item, test: Test, { method }: Specification): SavedItem {
  if (item.kind === 'scored') return { id: item.id, scale: item.scale.labels, needs: sortedNames(item.needs, test) };
  const { levels } = codingOf(item);
  const options = item.options.map(({ label, key, vector }, h) => ({
    label,
    key,
    has: sortedNames(vector, test),
    level: levels[h],
  }));
  return {
    id: item.id,
    testlet: method === 'mc-cdt' ? item.testlet : undefined,
    options: options.sort((a, b) => (a.label < b.label ? -1 : 1)),
  };
}

/** Equal for items that are coded alike, however the JSON was laid out. */
const codingText = ({ testlet, options, scale, needs }: SavedItem): string =>
  JSON.stringify([testlet, options?.map(({ label, key, has, level }) => [label, key, has, level]), scale, needs]);

export function calibrationOf(
  test: Test,
  specification: Specification,
  model: Model,
  values: Float64Array,
  weights: Float64Array,
): Calibration {
  const { method, profiles, core } = specification;
  return {
    format: FORMAT,
    method,
    profiles,
    core,
    attributes: savedAttributes(test),
    items: analysedItems(test).map((item) => savedItem(item, test, specification)),
    parameters: model
      .quantities()
      .filter(({ label }) => label.name !== PROFILE_SHARE)
      .map((quantity) => {
        const { group: _, ...label } = quantity.label;
        return { ...label, estimate: stored(valueOf(quantity, values)) };
      }),
    shares: profiles === 'free' ? Array.from(weights, stored) : undefined,
  };
}

const FIELDS: Record<keyof Calibration, Check> = {
  format: oneOf([FORMAT]),
  method: oneOf(METHODS.filter((method) => !method.endsWith('npc'))),
  profiles: oneOf(DISTRIBUTIONS),
  core: oneOf([undefined, 'dina']),
  attributes: listOf(objectOf({ name: isText, requires: texts })),
  items: listOf(objectOf({ id: isText, options: optional(listOf(objectOf({ label: isText }))) })),
  parameters: listOf(objectOf({ name: isText, attributes: optional(texts), estimate: Number.isFinite })),
  shares: optional(listOf((share) => Number.isFinite(share) && (share as number) >= 0)),
};

const damaged = (what: string): InputError =>
  new InputError(`The calibration is damaged: ${what}. Fit the model again and save its result.`);

/** A calibration that holds for this test, or a refusal that says what has changed. */
export function checkedCalibration(test: Test, json: unknown): Calibration {
  if (typeof json !== 'object' || json === null)
    throw new InputError('This result holds no calibration. Only a fit with parameters has one, not mc-npc or npc.');
  const calibration = json as Calibration;
  if (calibration.format > FORMAT)
    throw new InputError(
      `The calibration has format ${calibration.format}, which is later than this release reads. Update QMC.`,
    );
  for (const [field, check] of Object.entries(FIELDS))
    if (!check(Reflect.get(json, field))) throw damaged(`its "${field}" cannot be read`);

  const spell = (attributes: Calibration['attributes']): Map<string, string> =>
    new Map(attributes.map(({ name, requires }) => [name, JSON.stringify(requires)]));
  const [before, now] = [spell(calibration.attributes), spell(savedAttributes(test))];
  const attributes = [...new Set([...before.keys(), ...now.keys()])].filter(
    (name) => before.get(name) !== now.get(name),
  );
  const saved = new Map(calibration.items.map((item) => [item.id, codingText(item)]));
  const items = analysedItems(test);
  const added = items.filter(({ id }) => !saved.has(id));
  const changed = items.filter(
    (item) => saved.has(item.id) && saved.get(item.id) !== codingText(savedItem(item, test, calibration)),
  );
  const ids = (some: Item[]): string =>
    listed(
      some.map(({ id }) => id),
      'and',
      30,
    );
  const reasons = [
    attributes.length && `its attributes or their prerequisites differ in ${listed(attributes)}`,
    changed.length && `the coding of ${ids(changed)} has changed`,
    added.length && `${ids(added)} ${added.length > 1 ? 'were' : 'was'} not calibrated`,
  ].filter(Boolean);
  if (reasons.length)
    throw new InputError(
      `The calibration does not hold for this test: ${reasons.join('; ')}. Fit the model again${attributes.length ? '' : ', or mark such items with omit'}.`,
    );
  return calibration;
}

/** The model's values. The test may have fewer items than were calibrated, and its attributes in another order. */
export function calibratedValues(test: Test, model: Model, calibration: Calibration): Float64Array {
  const shares = calibration.profiles === 'free' ? classShares(test, model, calibration) : [];
  const { values, missing } = valuesFrom(model, [...calibration.parameters, ...shares]);
  if (missing.length)
    throw new InputError(
      `The calibration has no value for ${listed(missing.map(describeLabel))}. Fit the model again.`,
    );
  return values;
}

function classShares(test: Test, { classes }: Model, { attributes, shares }: Calibration): NamedValue[] {
  const bitOf = (name: string): Mask => 1 << attributes.findIndex((attribute) => attribute.name === name);
  const saved = permittedProfiles(
    attributes.map(({ requires }) => ({ requires: requires.reduce((mask, name) => mask | bitOf(name), 0) })),
  );
  if (shares?.length !== saved.length) throw damaged('it does not give each profile a share');
  const shareOf = new Map(Array.from(saved, (profile, p) => [profile, shares[p]]));
  const bits = test.attributes.map(({ name }) => bitOf(name));
  const sums = new Float64Array(classes.named.length);
  classes.profiles.forEach(
    (profile, p) =>
      (sums[classes.classOf[p]] += shareOf.get(membersOf(profile).reduce((mask, k) => mask | bits[k], 0))!),
  );
  return Array.from(classes.named, (profile, c) => ({
    name: PROFILE_SHARE,
    profile: toBits(profile, bits.length),
    estimate: sums[c],
  }));
}
