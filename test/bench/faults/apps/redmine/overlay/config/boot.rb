ENV['BUNDLE_GEMFILE'] = File.expand_path('../Gemfile', __dir__)
require 'bundler/setup'
require 'bootsnap'

# All copies share the compiled gems. A copy's own files are not cached, since each copy has another path.
ROOT = File.expand_path('..', __dir__)
Bootsnap::LoadPathCache.setup(cache_path: "#{ROOT}/load-path-cache", development_mode: false)
Bootsnap::CompileCache.setup(cache_dir: ENV.fetch('COMPILED_GEMS'), iseq: true, yaml: false, json: false)
RubyVM::InstructionSequence.singleton_class.prepend(Module.new do
  def load_iseq(path) = (super unless path.to_s.start_with?(ROOT))
end)
