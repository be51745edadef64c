export interface DriverTraits {
  /** It starts browsers of its own. Only then do workers, targets, logins, headers and page checks apply. */
  hasOwnBrowser: boolean;
  /** Each attempt spawns claude, which costs money and takes guidance. */
  usesModel: boolean;
}

const TRAITS = {
  claude: { hasOwnBrowser: false, usesModel: true },
  direct: { hasOwnBrowser: true, usesModel: false },
} satisfies Record<string, DriverTraits>;

/** Code asks what a driver can do, and never for its name. */
export function traitsOf({ driver }: { driver: keyof typeof TRAITS }): DriverTraits {
  return TRAITS[driver];
}
