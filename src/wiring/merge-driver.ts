import { type Config, configValue, removeLocalSection, setLocalConfig } from "../git/config.ts";
import { DERIVED_DRIVER } from "../git/derived-driver.ts";
import type { Place } from "../git/run.ts";
import { nameFor } from "../system/digest.ts";

export const MERGE_DRIVER = "merge.derived";

const NAME = "majordomus: keep our side of a generated file";

export const hasMergeDriver = (config: Config): boolean => config.has(`${MERGE_DRIVER}.driver`);

/** The digest of the driver of 0.1.0, which took our side of a file that a person had written. */
const LOSSY_DRIVER = "e466cfdbe2959453";

export function hasLossyMergeDriver(config: Config): boolean {
  const driver = configValue(config, `${MERGE_DRIVER}.driver`);
  return driver !== undefined && driver !== DERIVED_DRIVER && nameFor(driver) === LOSSY_DRIVER;
}

export const hasOwnMergeDriver = (config: Config): boolean =>
  configValue(config, `${MERGE_DRIVER}.name`) === NAME &&
  (configValue(config, `${MERGE_DRIVER}.driver`) === DERIVED_DRIVER || hasLossyMergeDriver(config));

export async function addMergeDriver(place: Place): Promise<void> {
  // In this order, since a name without a driver makes every merge die.
  await setLocalConfig(place, `${MERGE_DRIVER}.driver`, DERIVED_DRIVER);
  await setLocalConfig(place, `${MERGE_DRIVER}.name`, NAME);
}

export const removeMergeDriver = (place: Place): Promise<void> => removeLocalSection(place, MERGE_DRIVER);
