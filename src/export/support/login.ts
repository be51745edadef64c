export interface Login {
  username?: string;
  password?: string;
  /** For a form whose fields are not found without help. */
  usernameSelector?: string;
  passwordSelector?: string;
  submitSelector?: string;
}
