export interface DriverTraits {
  /** The driver starts its own browsers. Only then do workers, targets, logins, headers and page checks apply. */
  hasOwnBrowser: boolean;
  /** Each attempt runs claude, so it costs money and can use the user's guidance. */
  usesModel: boolean;
}

const TRAITS = {
  claude: { hasOwnBrowser: false, usesModel: true },
  direct: { hasOwnBrowser: true, usesModel: false },
} satisfies Record<string, DriverTraits>;

/** The capabilities of the config's driver. Other code should check these instead of the driver's name. */
export function traitsOf({ driver }: { driver: keyof typeof TRAITS }): DriverTraits {
  return TRAITS[driver];
}
