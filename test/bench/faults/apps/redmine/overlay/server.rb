# Serves Redmine on the port given. With COVERAGE=1, /coverage.json lists the lines that requests have run, for MUTATE.
require_relative 'config/boot'
require 'coverage'
require 'puma'
require 'puma/server'

Coverage.start(lines: true) if ENV['COVERAGE']
require_relative 'config/environment'
Coverage.result(stop: false, clear: true) if ENV['COVERAGE']

def covered_lines
  files = Coverage.peek_result.select { |path, _| path.start_with?("#{ROOT}/app/", "#{ROOT}/lib/") && path.end_with?('.rb') }
  files.to_h do |path, result|
    [path.delete_prefix("#{ROOT}/"), result[:lines].each_with_index.filter_map { |count, index| index + 1 if count&.positive? }]
  end
end

RESET_MARKER = Redmine.root.join('was-reset')
lock = Mutex.new
app = lambda do |env|
  return [200, {}, [JSON.generate(covered_lines)]] if ENV['COVERAGE'] && env['PATH_INFO'] == '/coverage.json'

  # One request at a time: a thread that waits for SQLite's lock stops all other threads too.
  lock.synchronize do
    if RESET_MARKER.exist?
      RESET_MARKER.delete
      Setting.clear_cache
    end
    Rails.application.call(env)
  end
end

server = Puma::Server.new(app, Puma::Events.stdio, environment: 'production', max_threads: 32)
server.add_tcp_listener('127.0.0.1', Integer(ARGV.first))
server.run.join
